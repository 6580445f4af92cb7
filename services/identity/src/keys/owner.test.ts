import { ownerChangeTextOf, toMultibase } from '@handfast/arp';
import { generateKeyPair, signingWith } from '@handfast/signing';
import { specify } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { didOf, ownerDecider } from './owner.ts';

const [first, second, third] = Array.from({ length: 3 }, () => {
  const { seed, publicKey } = generateKeyPair();
  const key = { publicKey: toMultibase(publicKey), sealedSeed: 'sealed' };
  return { key, did: didOf(key), sign: signingWith(seed, publicKey) };
}) as [any, any, any];

const given = specify(ownerDecider);
const create = ({ key }) => ({ type: 'Create', name: 'ada', key }) as const;
const stolen = ({ key }) => ({ type: 'Rotate', key, compromised: true, signature: 'any' }) as const;
const planned = async (from, to, signer = from) =>
  ({
    type: 'Rotate',
    key: to.key,
    compromised: false,
    signature: await signer.sign(ownerChangeTextOf({ from: from.did, to: to.did })),
  }) as const;
const finish = ({ did }) => ({ type: 'Finish', did }) as const;
const ada = given(create(first));

it('is made once, with its key in the content alone', () => {
  expect(ownerDecider.decide(null, create(first))).toEqual([
    { type: 'OwnerCreated', data: { name: 'ada', did: first.did }, content: first.key },
  ]);
  ada.when(create(second)).givesNothing();
});

it('changes its key in a plan only if the old one vouches', async () => {
  ada.when(await planned(first, second)).gives('OwnerKeyRotated');
  ada.when(await planned(first, second, second)).refuses('signature_invalid');
});

it('takes no word from a compromised key, and never has it back', () => {
  const rotated = ada.and(stolen(second));
  expect(rotated.state?.changes).toEqual([{ from: first.did, to: second.did }]);
  rotated.when(stolen(first)).refuses('invalid_request', 'already');
});

it('stays unfinished, and compromised, until the work for its newest key is done', async () => {
  const twice = ada.and(stolen(second), await planned(second, third));
  expect(twice.state?.unfinished).toEqual({ previous: first.did, compromised: true });
  twice.when(finish(second)).givesNothing();
  twice.when(finish(third)).gives('OwnerRotationFinished').when(finish(third)).givesNothing();
});
