import { expect, it } from 'vitest';
import { describeObligations, dutiesOf, isWithin } from './index.ts';

it.each([
  ['rate_limit', { max: 5 }, 'expected max and window'],
  ['rate_limit', { max: -1, window: 'hour' }, 'max: '],
  ['rate_limit', { max: '', window: 'hour' }, 'max: '],
  ['redact_fields', { fields: ['a'], feilds: ['b'] }, 'feilds'],
  ['redact_regex', { pattern: '(a)\\1' }, 'RE2'],
  ['redact_regex', { pattern: 'a*' }, 'matches empty text'],
  ['time_window', { timezone: 'Mars/Olympus' }, 'time zone'],
  ['delete_after', {}, 'ttl_seconds'],
])('finds the fault in %s %j', (type, params, problem) => {
  expect(dutiesOf([{ type, params }]).faults).toEqual([
    { type, problem: expect.stringContaining(problem) },
  ]);
});

it('reads parameters as people type them', () => {
  expect(
    describeObligations([
      { type: 'rate_limit', params: { max: '10', window: ' Hour', max_requests_per_day: 50 } },
      { type: 'time_window', params: { days: ['monday', 'THU'], start_hour: '9', end_hour: 17 } },
    ]),
  ).toEqual([
    'At most 10 calls in 1 hour, and 50 calls in 1 day.',
    'Calls only on Mon, Thu, from 9:00 to 17:00 (UTC).',
  ]);
});

it.each([
  [9, 17, '2030-01-07T07:59:59Z', false],
  [9, 17, '2030-01-07T08:00:00Z', true],
  [9, 17, '2030-01-07T16:00:00Z', false],
  [9, 17, '2030-07-01T07:00:00Z', true],
  [9, 17, '2030-01-08T10:00:00Z', false],
  [22, 6, '2030-01-07T21:00:00Z', true],
  [22, 6, '2030-01-08T04:00:00Z', true],
  [22, 6, '2030-01-07T04:00:00Z', false],
])('Mondays from %i to %i in Paris include %s: %s', (start_hour, end_hour, time, expected) => {
  const window = { days: ['Mon'], start_hour, end_hour, timezone: 'Europe/Paris' };
  expect(isWithin(window, time)).toBe(expected);
});
