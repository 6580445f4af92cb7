import { expect, it } from 'vitest';
import { digitsOf, ExactNumber, parseExact, stringifyJson } from './exact-numbers.ts';
import { findUnportable } from './portable.ts';

/** As through the bus or a log. */
const carried = (text: string) => stringifyJson(JSON.parse(JSON.stringify(parseExact(text))));

it.each([
  '9007199254740992',
  '9007199254740993',
  '-9007199254740993',
  '18446744073709551617',
  '1000000000000000000000',
  '9007199254740993.0',
  '9.007199254740993e15',
  '0.1234567890123456789',
  '1e400',
  '-1E+400',
  '1e-400',
  '3e-324',
  '1e99999999999999999999999',
])('keeps the digits of %s', (digits) => {
  expect(parseExact(digits)).toEqual(new ExactNumber(digits));
  const text = `{"a":[${digits},"${digits}",{"__proto__":${digits}}],"${digits}":1}`;
  expect(carried(text)).toBe(text);
  expect(findUnportable(parseExact(text))).toBeUndefined();
});

it.each([
  '9007199254740991',
  '-9007199254740991',
  '0.30000000000000004',
  '1.50000000000000000000',
  '0.00000000000000000000',
  '0e999',
  '1E100',
  '5e-324',
])('reads %s as the double that it is', (digits) => {
  expect(parseExact(`[${digits}]`)).toEqual([Number(digits)]);
});

it.each([
  '{"\\u0000number":"9007199254740993"}',
  '{"\\u0000number":9007199254740993}',
  '{"a":1,"\\u0000\\u0000number":{"\\u0000number":"1"}}',
  '["\\u0000number","\\u0000\\u0000number"]',
  '{"a \\"\\u0000\\u0000number":1}',
  JSON.stringify(['{"\\u0000number":"1"}', '{"\0number":"1"}', '\\', '{']),
])('does not mistake %s for a number', (text) => {
  expect(digitsOf(parseExact(text))).toBeUndefined();
  expect(carried(text)).toBe(text);
  expect(stringifyJson(parseExact(text), 2).replace(/\n *|(?<=":) /g, '')).toBe(text);
});

it('sees through other spellings of the inner form, and refuses it in a request', () => {
  const forged = '{ "\\u0000\\u006eumber"\n: "1" }';
  expect(carried(forged)).toBe('{"\\u0000number":"1"}');
  expect(findUnportable(parseExact(forged))).toBe('a NUL character');
  expect(findUnportable(JSON.parse(forged))).toBe('a NUL character');
});

it.each([
  '09007199254740993',
  '+9007199254740993',
  '9007199254740993.',
  '--9007199254740993',
  '{9007199254740993:1}',
  '[9007199254740993 9007199254740993]',
  '["9007199254740993]',
])('still refuses %s', (text) => {
  expect(() => parseExact(text)).toThrow(SyntaxError);
});

it('indents a number like any other', () => {
  expect(stringifyJson(parseExact('{"a":[1e400]}'), 2)).toBe('{\n  "a": [\n    1e400\n  ]\n}');
});

it('takes megabytes of one number, or of one name', () => {
  const many = (text: string) => text.repeat(1_000_000);
  const text = `[1${many('0')}1,0.${many('0')}1,{"${many('\\u0000')}number":"${many(', ')}"}]`;
  expect(carried(text) === text).toBe(true);
});
