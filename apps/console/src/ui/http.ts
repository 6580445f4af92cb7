import type { ErrorFields } from '@handfast/errors';
import { doubleOrExact, parseExact, stringifyJson } from '@handfast/json/exact-numbers';
import { QueryClient, type QueryClientConfig } from '@tanstack/react-query';

/** A request that was refused or failed. With no answer at all, its status is 0. */
export class RequestError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly fields: ErrorFields = {},
  ) {
    super(message);
  }
}

/** Whether asking again is of no use. After a 401 it is, once the person has signed in again. */
export const isRefusal = (error: unknown): error is RequestError =>
  error instanceof RequestError &&
  error.status >= 400 &&
  error.status < 500 &&
  error.status !== 401;

/** The gateway, or a service of it, is away. */
export const isOutage = (error: unknown): error is RequestError =>
  error instanceof RequestError && (error.status === 0 || error.status >= 500);

/** The admin API's error body, or that of the pair routes. */
type Complaint = { error?: Reason | string } & Reason;
type Reason = { message?: string; fields?: ErrorFields };

interface Options {
  /** With a body it is a POST. */
  body?: object;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export async function fetchJson<Answer>(
  url: string,
  { body, headers, signal }: Options = {},
): Promise<Answer> {
  const response = await fetch(url, {
    method: body ? 'POST' : 'GET',
    body: body && stringifyJson(body),
    headers: {
      accept: 'application/json',
      ...(body && { 'content-type': 'application/json' }),
      ...headers,
    },
    cache: 'no-store',
    signal,
  }).catch(() => {
    throw new RequestError(0, 'The gateway does not answer. Check that it is running.');
  });
  const answer: unknown = await response
    .text()
    .then((text) => parseExact(text, doubleOrExact))
    .catch(() => undefined);
  if (response.ok && answer !== undefined) return answer as Answer;
  const complaint = (answer ?? {}) as Complaint;
  const { message, fields } = typeof complaint.error === 'object' ? complaint.error : complaint;
  const fallback = `The answer cannot be read (HTTP ${response.status}).`;
  throw new RequestError(response.status, message ?? fallback, fields);
}

const RECOVERY_MS = 4_000;

export function createQueries(config?: QueryClientConfig): QueryClient {
  return new QueryClient({
    ...config,
    defaultOptions: {
      // A gateway on this machine answers even when the browser is offline.
      queries: {
        networkMode: 'always',
        retry: (count, error) => count < 1 && !isRefusal(error),
        // What an outage kept from a page comes by itself once that is over.
        refetchInterval: ({ state }) => isOutage(state.error) && RECOVERY_MS,
      },
      mutations: { networkMode: 'always' },
    },
  });
}
