import { MAX_JSON_DEPTH } from '@handfast/json';
import { expect, it } from 'vitest';
import { parseJson } from './json.ts';

const parse = (text: string) => parseJson(Buffer.from(text));
const TOO_DEEP = '['.repeat(MAX_JSON_DEPTH) + ']'.repeat(MAX_JSON_DEPTH);

it.each(['', '"', '\\', '\\"', '\\\\'])('finds the end of a string that ends in %j', (end) => {
  const text = `${'['.repeat(100)}${end}`;
  expect(parse(JSON.stringify([text, text]))).toEqual([text, text]);
  expect(() => parse(`[${JSON.stringify(end)},${TOO_DEEP}]`)).toThrow(/nested more deeply/);
});

it('refuses a string that never ends', () => {
  expect(() => parse('["a\\"')).toThrow(/not valid JSON/);
});
