import { type Among, ErrorFields, type Role } from '@handfast/contracts';
import { z } from 'zod';

/**
 * One route of the admin API. The server, the CLI and the OpenAPI document all come from it.
 * Members of `input` that `path` names travel in the path; the others in the query of a GET, or the
 * JSON body of a POST.
 */
export interface Route {
  method: 'GET' | 'POST';
  path: string;
  summary: string;
  /** Who may use it besides an admin. */
  roles?: readonly Role[];
  input: z.ZodObject;
  output: z.ZodType;
  /** Set where the answer is a stream of text, and no JSON value. */
  mediaType?: string;
  /** How long a client should wait, for work that reads a whole log. */
  timeoutMs?: number;
}

export type ArgumentsOf<R extends Route> = z.input<R['input']>;
export type InputFrom<Schema extends z.ZodObject> = z.output<Schema> &
  Among & { actor: string; owners?: string[] };
/** What a handler is given. */
export type InputOf<R extends Route> = InputFrom<R['input']>;
export type OutputOf<R extends Route> = z.output<R['output']>;

/** Who may use a route. A responder finds things as an auditor does. */
export function rolesOf({ roles = [] }: Route): Role[] {
  return [
    ...new Set<Role>([
      'admin',
      ...roles,
      ...(roles.includes('auditor') ? ['responder' as const] : []),
    ]),
  ];
}

/** The role in which a route is used, if any allows it. `owner` comes last, as it reaches least. */
export function roleFor(route: Route, held: readonly Role[]): Role | undefined {
  const usable = ['admin' as const, ...(route.roles ?? [])].filter(
    (role) => held.includes(role) || (role === 'auditor' && held.includes('responder')),
  );
  return usable.find((role) => role !== 'owner') ?? usable[0];
}

export function pathParametersOf(route: Route): string[] {
  return route.path.match(/(?<=\{)\w+/g) ?? [];
}

export const ErrorBody = z.object({
  error: z.object({
    code: z.string(),
    message: z.string(),
    fields: ErrorFields.optional(),
  }),
});

/** Tells a route that is missing from a thing that a route cannot find: both are `not_found`. */
export const NO_SUCH_ROUTE = 'Nothing is served at this address with this method.';
