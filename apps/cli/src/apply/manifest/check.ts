import type { z } from 'zod';
import { type Path, type Problem, problemAt } from '../problems.ts';
import type { LocatedDocument } from './located-yaml.ts';

const KINDS: Record<string, string> = {
  string: 'text',
  boolean: 'true or false',
  number: 'a number',
  int: 'a whole number',
  array: 'a list',
  object: 'fields',
  record: 'fields',
};

/** In YAML's words. No message repeats a value, which could be a secret. */
function wordingOf(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'too_small' && issue.minimum === 1 && issue.origin !== 'number')
    return 'this cannot be empty';
  if (issue.code !== 'invalid_type') return undefined;
  if (issue.input === undefined) return 'this field is required';
  const expected = `expected ${KINDS[issue.expected] ?? issue.expected}`;
  if (issue.input === null) return `${expected}, but found no value`;
  if (typeof issue.input === 'string' && ['number', 'int', 'boolean'].includes(issue.expected))
    return `${expected}, written plainly and without quotes`;
  const needsQuotes = issue.expected === 'string' && typeof issue.input !== 'object';
  return needsQuotes ? `${expected}. Put the value in quotes` : expected;
}

const sentenceOf = (text: string): string =>
  `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/\.$/, '')}.`;

/** Checks the value that is at `path` of a document. */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  document: LocatedDocument,
  path: Path,
): { data?: z.output<Schema>; problems: Problem[] } {
  const { data, error } = schema.safeParse(value, { error: wordingOf });
  const problems = (error?.issues ?? []).flatMap((issue) => {
    const below = issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [key]) : [[]];
    return below.map((key) =>
      problemAt(document.placeOf([...path, ...issue.path, ...key]), sentenceOf(issue.message)),
    );
  });
  return { data, problems };
}
