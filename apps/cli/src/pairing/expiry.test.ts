import { expect, it } from 'vitest';
import { parseExpiry } from './expiry.ts';

const now = Date.parse('2030-01-01T12:00:00Z');

it.each([
  ['30d', '2030-01-31T12:00:00.000Z'],
  [' 2 Hours ', '2030-01-01T14:00:00.000Z'],
  ['2030-03-04', '2030-03-04T00:00:00.000Z'],
  [' 2030/3/4 ', '2030-03-04T00:00:00.000Z'],
  ['2030-03-04t17:00z', '2030-03-04T17:00:00.000Z'],
  ['2030-03-04 17:00:05 UTC', '2030-03-04T17:00:05.000Z'],
  ['2030-03-04T00:30:00.250+01:00', '2030-03-03T23:30:00.250Z'],
  ['2030-03-04 17:00 -0500', '2030-03-04T22:00:00.000Z'],
])('reads %j', (text, instant) => {
  expect(parseExpiry(text, now)).toBe(instant);
});

it.each([
  ['30', 'with its unit'],
  ['', 'with its unit'],
  ['03/04/2030', 'year-month-day'],
  ['2030-03-04 17:00', 'needs its zone'],
  ['2030-02-30', 'no such date'],
  ['2030-13-01', 'no such date'],
  ['2030-03-04T25:00Z', 'no such date or time'],
  ['999999999999y', 'after the year 9999'],
])('refuses %j', (text, cause) => {
  expect(() => parseExpiry(text, now)).toThrow(cause);
});
