import { verifyAgentCardSignature } from '@a2a-js/sdk';
import { readRuntimeCard, signCard, verifyCard } from '@handfast/a2a';
import { canonicalJson } from '@handfast/json';
import { publicKeyOf, signingWith, toJwk } from '@handfast/signing';
import { readVector, vectorsMissing } from '@handfast/testing/vectors';
import { describe, expect, it } from 'vitest';
import { buildCard } from './build-card.ts';

const { cases, jwks } = readVector('arp/cards.json');
const trustedKeys = () =>
  new Map(jwks.keys.map(({ kid, x }) => [kid, Buffer.from(x, 'base64url')]));

describe.skipIf(vectorsMissing)("ARP's card vectors", () => {
  it.each(cases)('$name', ({ card, expected }) => {
    const { ok, kid, reason, covered } = verifyCard(card, trustedKeys());
    expect({ ok, kid, reason, signed_text: covered && canonicalJson(covered) }).toEqual({
      ...expected,
      alg: undefined,
    });
  });

  // The reference ARP accepts both: it follows `jku`, and does not compare requirements with
  // schemes.
  it.each([
    ['stranger signs a card for agent_a and points jku at its own key set', 'bad_signature'],
    ['required scheme renamed after signing', 'undeclared_scheme'],
  ])('refuses: %s', (name, reason) => {
    const { card } = readVector('arp/upstream-weaknesses.json').cases.find(
      (entry) => entry.name === name,
    );
    expect(verifyCard(card, trustedKeys())).toEqual({ ok: false, reason });
  });
});

describe.skipIf(vectorsMissing)('cards from public repositories', () => {
  const [seed, kid] = [Buffer.alloc(32, 1), 'did:web:ada.agent#key-1'];

  it.each(['apicurio-ipv6', 'apicurio-revision-1', 'apicurio-revision-2'])(
    '%s is called over HTTP+JSON, which is all that it offers',
    (file) => {
      expect(readRuntimeCard(readVector(`cards/${file}.json`)).interface).toMatchObject({
        binding: 'HTTP+JSON',
        dialect: '1.0',
      });
    },
  );

  it.each([
    ['ap2-credentials', '0.3'],
    ['ap2-merchant', '0.3'],
    ['ap2-shopping', '0.3'],
    ['apicurio-full', '1.0'],
    ['listed-kevros-governance', '0.3'],
    ['listed-policycheck', '0.3'],
    ['samples-air-ticketing', '0.3'],
    ['samples-currency', '0.3'],
    ['samples-skills', '1.0'],
    ['sigstore-data-analysis', '0.3'],
    ['sigstore-v02', '0.3'],
    ['sigstore-v10', '1.0'],
    ['spec-sample-v03', '0.3'],
    ['spec-sample-v10', '1.0'],
  ])('%s is called in %s, and gives a card that verifies', async (file, dialect) => {
    const json = readVector(`cards/${file}.json`);
    const runtime = readRuntimeCard(json);
    expect(runtime).toMatchObject({ name: json.name, interface: { dialect } });
    expect(runtime.skills?.length).toBe(json.skills?.length);

    const baseUrl = 'https://ada.test/';
    const card = await signCard(
      buildCard({
        name: 'ada',
        did: 'did:web:ada.agent',
        baseUrl,
        pairUrl: baseUrl,
        scopes: ['s'],
        runtime,
      }),
      { kid, jku: baseUrl, sign: signingWith(seed) },
    );
    const { covered } = verifyCard(card, new Map([[kid, publicKeyOf(seed)]]));
    expect(covered).toEqual({ ...card, signatures: undefined });
    await verifyAgentCardSignature(async () => toJwk(publicKeyOf(seed), kid))(card);
  });
});
