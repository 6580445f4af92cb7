import { describeIssue } from '@handfast/a2a';
import { plainIssues } from '@handfast/admin-api';
import { HandfastError, invalidRequest } from '@handfast/errors';
import { findUnportable } from '@handfast/json';
import type { z } from 'zod';

/** Validates what came in a path, a query or a body. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): z.output<Schema> {
  const unportable = findUnportable(input);
  if (unportable) throw invalidRequest(`The request holds ${unportable}.`);
  const { data, error } = schema.safeParse(input, { error: plainIssues });
  if (!error) return data;
  const issue = describeIssue(error);
  // A form can put its own label in the place of the member's name.
  const [, member, problem] = (error.issues[0]?.path.length && /^(\S+): (.*)$/s.exec(issue)) || [];
  throw new HandfastError('invalid_request', `The request is not valid. ${issue}.`, {
    fields: member && problem ? { member, problem } : undefined,
  });
}

/** A header or query parameter, which may have been given more than once. */
export function joined(value: string | string[] | undefined): string | undefined {
  return Array.isArray(value) ? value.join(',') : value;
}

/** The segments of a request's path, still percent-encoded. Like the router, it skips empty ones. */
export function segmentsOf(url: string): string[] {
  return (url.split('?', 1)[0] ?? '').split('/').filter(Boolean);
}
