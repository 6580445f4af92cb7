import { expect, it } from 'vitest';
import { renewalTimeOf } from './schedule.ts';

const DAY = 86_400;
const expires = '2030-04-11T00:00:00.000Z';

function daysAhead(id: string, changes: object = {}) {
  const time = renewalTimeOf({
    terms: { connection_id: id, subject: 'did:web:callee', expires } as any,
    kind: 'hosted',
    partner: null,
    createdAt: '2030-01-01T00:00:00.000Z',
    status: 'active',
    renewal: { renew: 'auto', overlapSeconds: 0 },
    ...changes,
  });
  return time && (Date.parse(expires) - time.getTime()) / 1_000 / DAY;
}

it('spreads connections of 100 days over the tenth to twentieth day before they expire', () => {
  const days = Array.from({ length: 200 }, (_, index) => Math.floor(daysAhead(`conn_${index}`)!));
  expect([...new Set(days)].sort((a, b) => a - b)).toEqual([
    10, 11, 12, 13, 14, 15, 16, 17, 18, 19,
  ]);
});

it.each([
  [7, 7],
  [90, 50],
])('leaves room for an overlap of %i days, up to half the lifetime', (days, added) => {
  const renewal = { renew: 'auto', overlapSeconds: days * DAY };
  expect(daysAhead('conn_a', { renewal })).toBeCloseTo(daysAhead('conn_a')! + added);
});

it('goes by the first lifetime after a rotation', () => {
  const rotated = { createdAt: '2030-04-10T00:00:00.000Z', lifetimeSeconds: 100 * DAY };
  expect(daysAhead('conn_a', rotated)).toBe(daysAhead('conn_a'));
});

it.each([
  { status: 'suspended' },
  { status: 'revoked' },
  { renewal: { renew: 'manual', overlapSeconds: 0 } },
  { kind: 'remote', partner: 'did:web:callee' },
])('has no time for %j', (changes) => {
  expect(daysAhead('conn_a', changes)).toBeNull();
});
