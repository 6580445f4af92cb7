import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';

/** A query that has no data forgets its error each time that it asks again. This keeps it meanwhile. */
export function useLastingError(query: UseQueryResult): Error | null {
  const { error, errorUpdatedAt: at, isPending, isPlaceholderData } = query;
  const [last, setLast] = useState({ error, at });
  if (error && error !== last.error) setLast({ error, at });
  // The time tells this query from one for another input.
  return error ?? ((isPending || isPlaceholderData) && at === last.at ? last.error : null);
}
