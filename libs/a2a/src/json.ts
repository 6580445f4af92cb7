import { invalidRequest, overLimit } from '@handfast/errors';
import { digitsOf, endOfString, MAX_JSON_DEPTH, parseExact } from '@handfast/json';
import type { z } from 'zod';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return (
    typeof value === 'object' &&
    value !== null &&
    !Array.isArray(value) &&
    digitsOf(value) === undefined
  );
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Scans the text, so that a body of nothing but brackets is refused before it is built. */
function isTooDeep(text: string): boolean {
  let depth = 0;

  for (let index = 0; index < text.length; index += 1) {
    const character = text[index];
    if (character === '"') index = endOfString(text, index);
    else if (character === ']' || character === '}') depth -= 1;
    else if ((character === '[' || character === '{') && ++depth > MAX_JSON_DEPTH) return true;
  }
  return false;
}

function read(bytes: Uint8Array, parse: (text: string) => unknown): unknown {
  try {
    const text = utf8.decode(bytes);
    if (!isTooDeep(text)) return parse(text);
  } catch {
    throw invalidRequest('The body is not valid JSON in UTF-8.');
  }
  throw overLimit(`The JSON is nested more deeply than the limit of ${MAX_JSON_DEPTH} levels.`, {
    limit: MAX_JSON_DEPTH,
  });
}

/**
 * For documents, whose numbers are doubles as canonical JSON requires. Throws `invalid_request`, or
 * `limit_exceeded` for nesting that later code could not walk.
 */
export const parseJson = (bytes: Uint8Array): unknown => read(bytes, JSON.parse);

/** `parseJson` for a host's answer, of which it is enough to know that it cannot be read. */
export function jsonIn(bytes: Uint8Array | undefined): unknown {
  try {
    return bytes && parseJson(bytes);
  } catch {
    return undefined;
  }
}

/** `parseJson` for what callers and agents say, whose numbers `stringifyJson` gives back unchanged. */
export const parseExactJson = (bytes: Uint8Array): unknown => read(bytes, parseExact);

/** The first thing wrong with a value, as `message.parts[0].text: ...`. */
export function describeIssue({ issues: [issue] }: z.ZodError): string {
  const path = issue?.path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('');
  const problem = issue?.message.replace(/^Invalid input: /, '').slice(0, 300);
  return path ? `${path.replace(/^\./, '').slice(0, 200)}: ${problem}` : `${problem}`;
}
