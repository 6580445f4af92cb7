import { specify } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { gatewayDecider } from './startup-check.ts';

const given = specify(gatewayDecider);
const first = { publicUrl: 'https://gateway.example', keyCheck: 'sealed' };

it('keeps the key check out of the data', () => {
  expect(gatewayDecider.decide(null, first)).toEqual([
    { type: 'GatewayInitialized', data: { publicUrl: first.publicUrl }, content: 'sealed' },
  ]);
});

it('holds to the first start, whatever a later one brings', () => {
  expect(given(first).state).toEqual(first);
  given(first).when({ publicUrl: 'https://other.example', keyCheck: 'other' }).givesNothing();
});
