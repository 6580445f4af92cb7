import { publicKeyOf, signingWith, toJwk } from '@handfast/signing';
import { readVector, vectorsMissing } from '@handfast/testing/vectors';
import { describe, expect, it } from 'vitest';
import * as arp from '../index.ts';

const { keys, did_documents: resolved } = readVector('arp/identities.json', { keys: {} });
const documents = readVector('arp/documents.json', { host_to_did: [] });

describe.skipIf(vectorsMissing)("ARP's identity vectors", () => {
  const profile = () => ({
    did: keys.agent_a.did,
    name: 'Alice',
    description: 'Test agent',
    keys: [{ kid: keys.agent_a.kid, publicKey: keys.agent_a.expected.public_key_multibase }],
    principal: keys.owner_a.did,
    baseUrl: 'https://alice.agent.arp.run/',
    pairUrl: 'https://alice.agent.arp.run/pair',
    createdAt: documents.now,
    scopes: documents.expected['arp-card.json'].supported_scopes,
  });

  it.each(Object.values(keys))('encodes the key of $did', ({ did, seed_hex: seed, expected }) => {
    const key = publicKeyOf(Buffer.from(seed, 'hex'));
    expect(arp.toMultibase(key)).toBe(expected.public_key_multibase);
    expect(toJwk(key, arp.keyIdOf(did))).toEqual(expected.jwk);
    const decoded = arp.fromMultibase(expected.public_key_multibase);
    expect(Buffer.from(decoded).toString('hex')).toBe(expected.public_key_hex);
  });

  it('resolves a did:key', () => {
    expect(arp.resolveDidKey(keys.owner_a.did)).toEqual(resolved[keys.owner_a.did]);
  });

  it('writes the same documents, less the UCAN that it does not speak', () => {
    const { 'did.json': did, 'arp-card.json': card, ...expected } = documents.expected;
    expect(arp.didDocumentOf(profile())).toEqual(did);
    expect(arp.jwksOf(profile())).toEqual(expected['jwks.json']);
    expect(arp.arpCardOf(profile())).toEqual({
      ...card,
      accepted_protocols: ['a2a/1.0', 'didcomm/v2'],
    });
    expect(arp.arpJsonOf(profile())).toEqual({
      ...expected['arp.json'],
      capabilities: ['didcomm-v2', 'cedar-pdp', arp.PAIRING_CAPABILITY],
    });
  });

  it('signs the same representation JWT', async () => {
    const { iss, sub, iat, exp } = documents.expected['representation.jwt payload'];
    const jwt = await arp.representationJwtOf(
      { agent: sub, principal: iss, issuedAt: new Date(iat * 1e3), expiresAt: new Date(exp * 1e3) },
      signingWith(Buffer.from(keys.owner_a.seed_hex, 'hex')),
    );
    expect(jwt).toBe(documents.expected['representation.jwt']);
  });

  // The reference ARP hosts `.agent` names only. Here any other host may be an identity's own name.
  it.each(documents.host_to_did)('maps the host $host', ({ host, mirror_suffix, expected }) => {
    const name = arp.agentNamesOfHost(host, mirror_suffix).at(-1);
    expect(`did:web:${name}`).toBe(expected ?? `did:web:${host}`);
  });
});
