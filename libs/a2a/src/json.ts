import { HandfastError } from '@handfast/errors';
import type { z } from 'zod';

export const MAX_JSON_DEPTH = 64;

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Scans the text, so that a body of nothing but brackets is refused before it is built. */
function isTooDeep(text: string): boolean {
  let depth = 0;
  let quoted = false;
  for (let index = 0; index < text.length; index += 1) {
    const character = text[index];
    if (character === '"') quoted = !quoted;
    else if (quoted) index += Number(character === '\\');
    else if (character === ']' || character === '}') depth -= 1;
    else if ((character === '[' || character === '{') && ++depth > MAX_JSON_DEPTH) return true;
  }
  return false;
}

/** Throws `invalid_request`, or `limit_exceeded` for nesting that later code could not walk. */
export function parseJson(bytes: Uint8Array): unknown {
  try {
    const text = utf8.decode(bytes);
    if (!isTooDeep(text)) return JSON.parse(text);
  } catch {
    throw new HandfastError('invalid_request', 'The body is not valid JSON in UTF-8.');
  }
  throw new HandfastError(
    'limit_exceeded',
    `The JSON is nested more deeply than the limit of ${MAX_JSON_DEPTH} levels.`,
  );
}

/** Names what Postgres, Cedar or canonical JSON could not carry unchanged, if the value holds any. */
export function findUnportable(value: unknown): string | undefined {
  if (typeof value === 'string') {
    if (value.includes('\0')) return 'a NUL character';
    return value.isWellFormed() ? undefined : 'a lone surrogate, which is not Unicode text';
  }
  if (typeof value === 'number')
    return Number.isFinite(value) ? undefined : 'a number that is too large';
  if (typeof value !== 'object' || value === null) return undefined;
  for (const member of Array.isArray(value) ? value : Object.entries(value)) {
    const found = findUnportable(member);
    if (found) return found;
  }
  return undefined;
}

/** The first thing wrong with a value, as `message.parts[0].text: ...`. */
export function describeIssue({ issues: [issue] }: z.ZodError): string {
  const path = issue?.path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('');
  const problem = issue?.message.replace(/^Invalid input: /, '').slice(0, 300);
  return path ? `${path.replace(/^\./, '').slice(0, 200)}: ${problem}` : `${problem}`;
}
