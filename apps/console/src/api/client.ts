import type { ArgumentsOf, OutputOf, ROUTES } from '@handfast/admin-api';
import { createQueries, fetchJson, RequestError } from '../ui/http.ts';
import { SETUP } from './setup.ts';

export type Operation = keyof typeof ROUTES;
export type Input<Name extends Operation> = ArgumentsOf<(typeof ROUTES)[Name]>;
export type Output<Name extends Operation> = OutputOf<(typeof ROUTES)[Name]>;

export const queries = createQueries();

export const SESSION_KEY = ['session'];

/** Where an operation's request goes, and the body that a POST has. */
export function requestOf<Name extends Operation>(
  operation: Name,
  input: Input<Name>,
): { url: string; body?: object } {
  const { method, path } = SETUP.routes[operation];
  const members = new Map<string, unknown>(
    Object.entries(input).filter(([, value]) => value !== undefined),
  );
  const url = path.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = String(members.get(name));
    // A browser would take it for a step in the path, and so reach another route.
    if (/^\.{0,2}$/.test(value)) throw new RequestError(400, `The ${name} is not valid.`);
    members.delete(name);
    return encodeURIComponent(value);
  });
  if (method === 'POST') return { url, body: Object.fromEntries(members) };
  const query = new URLSearchParams([...members].map(([name, value]) => [name, String(value)]));
  return { url: query.size > 0 ? `${url}?${query.toString()}` : url };
}

export async function call<Name extends Operation>(
  operation: Name,
  input: Input<Name>,
  signal?: AbortSignal,
): Promise<Output<Name>> {
  const { url, body } = requestOf(operation, input);
  const token = queries.getQueryData<Output<'getSession'>>(SESSION_KEY)?.csrfToken;
  const headers = body && token ? { 'x-csrf-token': token } : undefined;
  try {
    return await fetchJson(url, { body, headers, signal });
  } catch (error) {
    // The session may have ended, or another tab may have started a new one.
    const isTurnedAway = error instanceof RequestError && [401, 403].includes(error.status);
    if (isTurnedAway && operation !== 'getSession')
      void queries.invalidateQueries({ queryKey: SESSION_KEY });
    throw error;
  }
}
