import type { UseQueryResult } from '@tanstack/react-query';
import type { Output } from '../api/client.ts';
import { useRead } from '../api/hooks.ts';

export const WAITING_LIMIT = 20;

interface Waiting {
  calls: UseQueryResult<Output<'listApprovals'>>;
  inbox: UseQueryResult<Output<'listInbox'>>;
}

/** The newest of what waits for this person's answer. */
export function useWaiting(): Waiting {
  return {
    calls: useRead('listApprovals', { status: 'pending', limit: WAITING_LIMIT }, { live: true }),
    inbox: useRead('listInbox', { limit: WAITING_LIMIT }, { live: true }),
  };
}
