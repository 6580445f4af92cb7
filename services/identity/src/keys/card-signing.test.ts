import { signCard, verifyCard, withEndpointFields } from '@handfast/a2a';
import { buildCard } from '@handfast/arp';
import { HandfastError } from '@handfast/errors';
import { publicKeyOf, signingWith } from '@handfast/signing';
import { describe, expect, it } from 'vitest';
import { currentFormOf, isOutdated, partsOf, servedCardOf } from './card-signing.ts';

const jku = 'https://ada.test/jwks.json';
const content = buildCard({
  name: 'ada',
  did: 'did:web:ada.test',
  baseUrl: 'https://ada.test/',
  pairUrl: 'https://ada.test/pair',
  scopes: [],
});
const ring = [4, 3, 2, 1].map((number): any => {
  const seed = Buffer.alloc(32, number);
  return { kid: `did:web:ada.test#key-${number}`, raw: publicKeyOf(seed), sign: signingWith(seed) };
});
const [key] = ring;
const coveredUnder = ({ kid, raw }, card) =>
  (verifyCard(card, new Map([[kid, raw]])) as any).covered;

it('signs both forms whole with each of four overlapping keys', async () => {
  const stored = await servedCardOf(content, { keys: ring, jku }, ({ sign }: any) => sign);
  for (const one of ring) {
    expect(coveredUnder(one, JSON.parse(stored))).toEqual({
      ...JSON.parse(stored),
      signatures: undefined,
    });
    expect(coveredUnder(one, currentFormOf(stored))).toEqual(content);
  }
});

describe('a card that release 0.1.0 signed', async () => {
  const before = JSON.stringify(withEndpointFields(await signCard(content, { ...key, jku })));
  const signAgain = (sign, stored = before) =>
    servedCardOf(partsOf(stored).content, { keys: [key], jku, before: stored }, () => sign);

  it('is brought up to date by its key, once, and is the same to a 1.0 client', async () => {
    const after = await signAgain(key.sign);
    expect([before, after].map(isOutdated)).toEqual([true, false]);
    expect(currentFormOf(after)).toEqual(currentFormOf(before));
    expect(await signAgain(key.sign, after)).toBe(after);
    expect(await signAgain(undefined, after)).toBe(after);
  });

  it('stays as it is while its owner holds the key', async () => {
    expect(await signAgain(undefined)).toBe(before);
  });

  it('can still be made by a holder who runs that release', async () => {
    const replay = async (text) => {
      const signature = await key.sign(text);
      if (before.includes(signature)) return signature;
      throw new HandfastError('signature_invalid', 'That was not signed.');
    };
    const unsigned = await servedCardOf(content, { keys: [key], jku }, () => undefined);
    expect(JSON.parse(await signAgain(replay, unsigned))).toEqual(JSON.parse(before));
  });
});
