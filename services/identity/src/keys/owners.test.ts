import { specify } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { ownerDecider } from './owners.ts';

const given = specify(ownerDecider);
const data = { name: 'ada', did: 'did:key:z1' };
const owner = { ...data, key: { publicKey: 'z1', sealedSeed: 'sealed' } };

it('keeps the sealed key out of the data', () => {
  expect(ownerDecider.decide(null, owner)).toEqual([
    { type: 'OwnerCreated', data, content: owner.key },
  ]);
  expect(given(owner).state).toEqual(owner);
});

it('never gives an owner another key', () => {
  given(owner)
    .when({ ...owner, did: 'did:key:z2', key: { publicKey: 'z2' } })
    .givesNothing();
});
