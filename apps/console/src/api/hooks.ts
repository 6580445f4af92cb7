import {
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import { createContext, use } from 'react';
import { call, type Input, type Operation, type Output, queries } from './client.ts';

/** How often what is shown as live is read again. A tab in the background reads nothing. */
const LIVE_MS = 4_000;

export const SessionContext = createContext<Output<'getSession'> | null>(null);

export const useSession = (): Output<'getSession'> => use(SessionContext) as Output<'getSession'>;

interface ReadOptions {
  live?: boolean;
  /** Go on showing the last answer while one for a new input loads. */
  keep?: boolean;
  /** Never start from an answer that an earlier visit got. */
  fresh?: boolean;
  enabled?: boolean;
}

/** It asks nothing if this person may not use the operation. */
export function useRead<Name extends Operation>(
  operation: Name,
  input: Input<Name>,
  { live, keep, fresh, enabled = true }: ReadOptions = {},
): UseQueryResult<Output<Name>> {
  return useQuery<unknown>({
    queryKey: ['api', operation, input],
    queryFn: ({ signal }) => call(operation, input, signal),
    enabled: useSession().operations.includes(operation) && enabled,
    ...(fresh && { gcTime: 0 }),
    refetchInterval: live ? LIVE_MS : false,
    placeholderData: keep ? (last: unknown) => last : undefined,
  }) as UseQueryResult<Output<Name>>;
}

const readAgain = (): void => void queries.invalidateQueries({ queryKey: ['api'] });

/** Afterwards all that is in view is read again, since even a refusal may mean that it is old. */
export function useChange<Name extends Operation>(
  operation: Name,
  onSuccess?: (output: Output<Name>) => void,
): UseMutationResult<Output<Name>, Error, Input<Name>> {
  return useMutation({
    mutationFn: (input: Input<Name>) => call(operation, input),
    onSuccess,
    onSettled: readAgain,
    // Some answers are secrets.
    gcTime: 0,
  });
}
