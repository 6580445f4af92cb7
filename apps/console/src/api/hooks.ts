import {
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import { createContext, use, useEffect, useRef } from 'react';
import { announce } from '../parts/toast.tsx';
import { reasonOf } from '../ui/refusal.ts';
import { call, type Input, type Operation, type Output, queries } from './client.ts';

/** How often what is shown as live is read again. A tab in the background reads nothing. */
export const LIVE_MS = 4_000;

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
    ...(live && { refetchInterval: LIVE_MS }),
    placeholderData: keep ? (last: unknown) => last : undefined,
  }) as UseQueryResult<Output<Name>>;
}

export const readAgain = (): void => void queries.invalidateQueries({ queryKey: ['api'] });

/** A refusal that goes from the page sooner than this has not been read. */
const READING_MS = 5_000;

/** A refusal often means that the page was old, and what replaces it may have no place to say so. */
function useLastWord(): (error: Error | null) => void {
  const state = useRef({ isGone: false, text: '', at: 0 });
  useEffect(() => {
    const { current } = state;
    current.isGone = false;
    return () => {
      current.isGone = true;
      if (Date.now() - current.at < READING_MS) announce(current.text);
    };
  }, []);
  return (error) => {
    const text = error ? reasonOf(error) : '';
    Object.assign(state.current, { text, at: error ? Date.now() : 0 });
    if (error && state.current.isGone) announce(text);
  };
}

/**
 * One at a time: asking while a change is under way does nothing. Afterwards all that is in view is
 * read again, since even a refusal may mean that it is old.
 */
export function useChange<Name extends Operation>(
  operation: Name,
  onSuccess?: (output: Output<Name>) => void,
): UseMutationResult<Output<Name>, Error, Input<Name>> {
  // A second click can come before the button has been drawn as busy.
  const isUnderWay = useRef(false);
  const noteRefusal = useLastWord();
  const change = useMutation({
    mutationFn: (input: Input<Name>) => call(operation, input),
    onSuccess,
    onSettled(_, error) {
      isUnderWay.current = false;
      noteRefusal(error);
      readAgain();
    },
    // Some answers are secrets.
    gcTime: 0,
  });
  return {
    ...change,
    mutate(...given) {
      if (isUnderWay.current) return;
      isUnderWay.current = true;
      noteRefusal(null);
      change.mutate(...given);
    },
  };
}
