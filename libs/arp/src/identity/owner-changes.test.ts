import { generateKeyPair, signingWith } from '@handfast/signing';
import { expect, it } from 'vitest';
import { toMultibase } from './keys.ts';
import { ownerChangeTextOf, ownerStandingIn } from './owner-changes.ts';

const [a, b, c, thief] = Array.from({ length: 4 }, () => {
  const { seed, publicKey } = generateKeyPair();
  return { did: `did:key:${toMultibase(publicKey)}`, sign: signingWith(seed, publicKey) };
});

const stolen = (from, to) => ({ from: from.did, to: to.did });
const planned = async (from, to, signer = from) => ({
  ...stolen(from, to),
  signature: await signer.sign(ownerChangeTextOf(stolen(from, to))),
});
const [ab, bc] = [await planned(a, b), await planned(b, c)];

it.each<[string, any, unknown, any, string]>([
  ['no change', a, undefined, a, 'same'],
  ['one planned change', b, [ab], a, 'vouched'],
  ['two that were missed', c, [ab, bc], a, 'vouched'],
  ['a planned change after a known compromise', c, [stolen(a, b), bc], b, 'vouched'],
  ['a planned change after an unknown one', c, [stolen(a, b), bc], a, 'compromised'],
  ['a compromise after a planned change', c, [ab, stolen(b, c)], a, 'compromised'],
  ['no word of it', b, undefined, a, 'unannounced'],
  ["another key's signature", thief, [await planned(a, thief, thief)], a, 'unannounced'],
  ['a signature for another successor', thief, [{ ...ab, to: thief!.did }], a, 'unannounced'],
  ['a successor that the document does not name', thief, [ab], a, 'unannounced'],
  ['a gap', c, [ab, await planned(thief, c)], a, 'unannounced'],
  ['a return to the old key', a, [ab], b, 'unannounced'],
  ['nonsense', b, 'yes', a, 'unannounced'],
])('reads %s', (_, owner, keyChanges, known, standing) => {
  const document = {
    id: 'did:web:agent',
    verificationMethod: [],
    principal: { did: owner.did, keyChanges },
  };
  expect(ownerStandingIn(document, known.did)).toBe(standing);
});
