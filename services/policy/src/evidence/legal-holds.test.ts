import { specify, TIME } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { holdDecider } from './legal-holds.ts';

const given = specify(holdDecider);
const data = { id: 'hold_1', connectionId: 'conn_test' };
const place = { type: 'Place', ...data, reason: 'Case 7' } as const;
const release = { type: 'Release' } as const;

it('keeps the reason out of the data, which the other party may be shown', () => {
  expect(holdDecider.decide(null, place)).toEqual([
    { type: 'LegalHoldPlaced', data, content: { reason: 'Case 7' } },
  ]);
  expect(given(place).state).toEqual({
    ...data,
    reason: 'Case 7',
    placedAt: TIME,
    isReleased: false,
  });
});

it('is released once, and only if it was placed', () => {
  given().when(release).refuses('legal_hold_not_found');
  given(place)
    .when(release)
    .gives({ type: 'LegalHoldReleased', data })
    .when(release)
    .givesNothing();
});
