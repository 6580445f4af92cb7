import { expect, it } from 'vitest';
import { verdictOf } from './history.ts';

const DAY = 86_400_000;
const NOW = 100 * DAY;

/** Issued `age` days ago, for 30 days. */
const issued = (id, { status = 'active', age = 1, changes = [] } = {}) => ({
  id,
  status,
  changes,
  issuedAt: NOW - age * DAY,
  expiresAt: NOW + (30 - age) * DAY - 40,
});
const [revoked, suspended] = [{ status: 'revoked' }, { status: 'suspended' }];
const other = { changes: ['policy'] };
const fixed = { expires: { instant: new Date(NOW - 10 * DAY - 40).toISOString() } };

it.each([
  ['a lifetime that is running', [issued('a', { age: 29 })], {}, 'unchanged a'],
  ['one that has run out', [issued('a', { age: 31 })], {}, 'update a renewal'],
  [
    'one within renewBefore',
    [issued('a', { age: 24 })],
    { renewBefore: 7 * DAY },
    'update a renewal',
  ],
  ['a shorter lifetime', [issued('a')], { expires: { lifetimeMs: 29 * DAY } }, 'update a expires'],
  ['a date that has passed', [issued('a', { age: 40 })], fixed, 'unchanged a'],
  ['a suspension that outlasts it', [issued('a', { ...suspended, age: 40 })], {}, 'held a'],
  ['a revocation, whatever the terms', [issued('a', { ...revoked, ...other })], {}, 'held a'],
  ['a revocation with a stopgap', [issued('b', other), issued('a', revoked)], {}, 'held a'],
  [
    'a revoked stray',
    [issued('b', { ...revoked, ...other }), issued('a', other)],
    {},
    'update a policy',
  ],
  ['a reinstatement', [issued('b', revoked), issued('a', revoked)], { reinstates: 'b' }, 'create'],
  [
    'a revocation after one',
    [issued('b', revoked), issued('a', revoked)],
    { reinstates: 'a' },
    'held b',
  ],
  ['a reinstated suspension', [issued('a', suspended)], { reinstates: 'a' }, 'held a'],
])('judges %s', (_, history: any, entry, expected) => {
  const period = { expires: { lifetimeMs: 30 * DAY }, renewBefore: 0, ...entry };
  const { action, id = '', changes = [] } = verdictOf(history, period, NOW);

  expect([action, id, ...changes].join(' ').trim()).toBe(expected);
});
