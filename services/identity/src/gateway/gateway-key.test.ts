import { specify } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { liveKeysOf } from '../keys/key-ring.ts';
import { gatewayKeyDecider } from './gateway-key.ts';

const given = specify(gatewayKeyDecider);
const now = new Date('2030-01-01T00:00:00Z');
const HOUR = 3_600_000;
const create = (publicKey: string) =>
  ({ type: 'Create', purpose: 'receipt', key: { publicKey, sealedSeed: 'sealed' } }) as const;
const rotate = (publicKey: string, overlapMs: number) =>
  ({ ...create(publicKey), type: 'Rotate', now, overlapMs }) as const;
const liveAfter = ({ state }: ReturnType<typeof given>, ms: number) =>
  liveKeysOf(state!, new Date(now.getTime() + ms)).map(({ kid }) => kid);

it('keeps the sealed key out of the data', () => {
  const events = [
    ...gatewayKeyDecider.decide(null, create('z1')),
    ...gatewayKeyDecider.decide(given(create('z1')).state, rotate('z2', 0)),
  ];
  expect(events.map(({ content }) => content)).toEqual([create('z1').key, create('z2').key]);
  expect(JSON.stringify(events.map(({ data }) => data))).not.toContain('sealed');
});

it('has every replica use the key of the first', () => {
  given(create('z1')).when(create('z2')).givesNothing();
});

it('publishes a new key before it signs, and the old one until the overlap ends', () => {
  const ring = given(create('z1'), rotate('z2', HOUR));
  expect([0, 300_000, HOUR].map((ms) => liveAfter(ring, ms))).toEqual([
    ['receipt-1', 'receipt-2'],
    ['receipt-2', 'receipt-1'],
    ['receipt-2'],
  ]);
});

it('ends every earlier overlap at once when there is to be none', () => {
  expect(liveAfter(given(create('z1'), rotate('z2', HOUR), rotate('z3', 0)), 0)).toEqual([
    'receipt-3',
  ]);
});

it('bounds the keys that overlap', () => {
  given(create('z1'), ...['z2', 'z3', 'z4'].map((key) => rotate(key, HOUR)))
    .when(rotate('z5', HOUR))
    .refuses('limit_exceeded');
});
