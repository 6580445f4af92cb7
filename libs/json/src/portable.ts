import type { z } from 'zod';
import { ExactNumber } from './exact-numbers.ts';

export const MAX_JSON_DEPTH = 64;

/** Names what Postgres, Cedar or canonical JSON could not carry unchanged, if there is any. */
export function findUnportable(value: unknown, depth = 0): string | undefined {
  if (typeof value === 'string') {
    if (value.includes('\0')) return 'a NUL character';
    return value.isWellFormed() ? undefined : 'a lone surrogate, which is not Unicode text';
  }
  if (typeof value === 'number')
    return Number.isFinite(value) ? undefined : 'a number that is too large';
  if (typeof value !== 'object' || value === null) return undefined;
  // Only the parser makes one. A stranger's copy of its JSON is refused for the NUL.
  if (value instanceof ExactNumber) return undefined;
  if (depth === MAX_JSON_DEPTH) return `more than ${MAX_JSON_DEPTH} levels of nesting`;
  const members = Array.isArray(value) ? value : [...Object.keys(value), ...Object.values(value)];
  for (const member of members) {
    const found = findUnportable(member, depth + 1);
    if (found) return found;
  }
  return undefined;
}

/** For what strangers write and we then sign, verify or store. */
export function portable<Schema extends z.ZodType>(schema: Schema): Schema {
  return schema.superRefine((value, context) => {
    const found = findUnportable(value);
    if (found) context.addIssue({ code: 'custom', message: `holds ${found}` });
  });
}
