import { specify } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { keyDecider } from './gateway-keys.controller.ts';

const given = specify(keyDecider);
const create = (publicKey: string) => ({
  purpose: 'receipt',
  key: { publicKey, sealedSeed: 'sealed' },
});

it('keeps the sealed key out of the data', () => {
  expect(keyDecider.decide(null, create('z1'))).toEqual([
    {
      type: 'GatewayKeyCreated',
      data: { purpose: 'receipt', publicKey: 'z1' },
      content: create('z1').key,
    },
  ]);
});

it('has every replica use the key of the first', () => {
  expect(given(create('z1')).state).toEqual(create('z1').key);
  given(create('z1')).when(create('z2')).givesNothing();
});
