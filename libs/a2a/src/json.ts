import { findUnportable, MAX_JSON_DEPTH } from '@handfast/arp';
import { HandfastError } from '@handfast/errors';
import type { z } from 'zod';

export { findUnportable, MAX_JSON_DEPTH };

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** The next quote that an even number of backslashes precedes. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text[before] === '\\') before -= 1;
    if ((end - before) % 2 === 1) return end;
  }
  return text.length;
}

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

/** The first thing wrong with a value, as `message.parts[0].text: ...`. */
export function describeIssue({ issues: [issue] }: z.ZodError): string {
  const path = issue?.path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('');
  const problem = issue?.message.replace(/^Invalid input: /, '').slice(0, 300);
  return path ? `${path.replace(/^\./, '').slice(0, 200)}: ${problem}` : `${problem}`;
}
