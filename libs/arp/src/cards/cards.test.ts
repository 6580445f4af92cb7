import { AgentCard, verifyAgentCardSignature } from '@a2a-js/sdk';
import { DefaultAgentCardResolver } from '@a2a-js/sdk/client';
import * as a2a from '@handfast/a2a';
import { publicKeyOf, signingWith, toJwk } from '@handfast/signing';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { ARP_EXTENSION_URI, buildCard } from '../index.ts';

const seed = Buffer.alloc(32, 1);
const kid = 'did:web:ada.agent#key-1';
const keys = new Map([[kid, publicKeyOf(seed)]]);
const subject = {
  name: 'ada.agent',
  did: 'did:web:ada.agent',
  baseUrl: 'https://gateway.test/agents/ada.agent/',
  pairUrl: 'https://gateway.test/pair',
  scopes: ['a2a.converse'],
};
const untidy = {
  name: ' Zoë ✈ ',
  description: '',
  url: 'http://runtime.test/rpc',
  provider: { organization: 'No URL' },
  iconUrl: '/icon.png',
  capabilities: { streaming: true, extensions: [{ uri: 'urn:x', required: false, params: {} }] },
  defaultInputModes: [],
  skills: [{ id: 'book', tags: [], examples: [''] }],
};

const signer = { kid, jku: `${subject.baseUrl}.well-known/jwks.json`, sign: signingWith(seed) };

function publish(json) {
  const card = buildCard({ ...subject, runtime: json && a2a.readRuntimeCard(json) });
  return a2a.signCard(card, signer);
}

const legacyOf = async (card) =>
  a2a.withLegacyFields({ ...card, signatures: await a2a.signBothForms(card, signer) });

// The SDK logs each signature that it passes over.
vi.spyOn(console, 'debug').mockImplementation(() => {});
const verifyWithSdk = verifyAgentCardSignature(async () => toJwk(publicKeyOf(seed), kid));
const resolveWithSdk = (card) =>
  new DefaultAgentCardResolver({ fetchImpl: async () => Response.json(card) }).resolve(
    subject.baseUrl,
  );

describe.each([
  ['an untidy runtime', await publish(untidy)],
  ['an agent with no runtime', await publish()],
])('the card of %s', (_, card) => {
  it('is covered whole by its signature', () => {
    const { signatures: _signatures, ...covered } = card;
    expect(a2a.verifyCard(card, keys)).toEqual({ ok: true, kid, covered });
  });

  it("verifies with the official SDK, before and after the SDK's resolver", async () => {
    for (const served of [card, await legacyOf(card)]) {
      await expect(verifyWithSdk(AgentCard.fromJSON(served))).resolves.toBeUndefined();
      await expect(verifyWithSdk(served)).resolves.toBeUndefined();
      await expect(verifyWithSdk(await resolveWithSdk(served))).resolves.toBeUndefined();
    }
  });

  it('fails both verifiers once it is edited', async () => {
    const edited = { ...card, name: 'Eve' };
    expect(a2a.verifyCard(edited, keys)).toEqual({ ok: false, reason: 'bad_signature' });
    await expect(verifyWithSdk(await resolveWithSdk(edited))).rejects.toThrow(/signature/i);
  });
});

describe('a published card', async () => {
  const card = await publish(untidy);

  it("names the gateway's endpoint and terms, never the runtime's", async () => {
    const extensions = [{ uri: ARP_EXTENSION_URI, params: { did: 'did:web:eve.agent' } }];
    const published = await publish({ ...untidy, capabilities: { streaming: true, extensions } });
    expect(JSON.stringify(published)).not.toContain('runtime.test');
    expect(published.capabilities).toMatchObject({
      streaming: true,
      extensions: [{ uri: ARP_EXTENSION_URI, params: { did: subject.did, pair: subject.pairUrl } }],
    });
  });

  it("has the same bytes under every reading, whatever the runtime's extensions hold", async () => {
    const params = fc.dictionary(fc.string({ maxLength: 3 }), fc.jsonValue({ maxDepth: 2 }));
    await fc.assert(
      fc.asyncProperty(params, async (value) => {
        const extensions = [{ uri: 'urn:x', params: value }];
        const built = await publish({ ...untidy, capabilities: { extensions } });
        expect(a2a.specPayloadOf(built)).toBe(a2a.sdkPayloadOf(built));
        expect(a2a.arpPayloadOf(built)).toBe(a2a.sdkPayloadOf(built));
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it('has no link that is not a URL', () => {
    expect(card).not.toHaveProperty('iconUrl');
  });

  it('states its security in the shapes of 0.3, and signs all that it adds', async () => {
    const { signatures: _signatures, ...served } = await legacyOf(card);
    expect(served).toMatchObject({
      securitySchemes: { arp: { type: 'http', scheme: 'bearer' } },
      security: [{ arp: ['a2a'] }],
    });
    expect(served).not.toHaveProperty('securityRequirements');
    expect(a2a.verifyCard(await legacyOf(card), keys).covered).toEqual(served);
    expect(a2a.withoutLegacyFields(a2a.withLegacyFields(card))).toEqual(card);
  });

  it("verifies once a client has turned 0.3's security members into 1.0's", async () => {
    const { security, securitySchemes, ...rest } = (await legacyOf(card)) as any;
    const converted = {
      ...rest,
      securitySchemes: { arp: { httpAuthSecurityScheme: securitySchemes.arp } },
      securityRequirements: [{ schemes: { arp: { list: security[0].arp } } }],
    };
    await expect(verifyWithSdk(converted)).resolves.toBeUndefined();
  });

  it('does not vouch for a member of 0.3 that was edited, or for a scheme that was removed', async () => {
    const edited = a2a.verifyCard({ ...(await legacyOf(card)), url: 'https://e.test' }, keys);
    expect(edited.covered).not.toHaveProperty('url');
    expect(a2a.verifyCard({ ...(await legacyOf(card)), securitySchemes: undefined }, keys)).toEqual(
      {
        ok: false,
        reason: 'undeclared_scheme',
      },
    );
  });

  it.each([
    ['undeclared_scheme', { securitySchemes: undefined }],
    ['no_signature', { signatures: [] }],
    ['bad_header', { signatures: [null] }],
    ['bad_signature', { skills: 7, capabilities: 'none' }],
  ])('is refused as %s', (reason, changes) => {
    expect(a2a.verifyCard({ ...card, ...changes }, keys)).toEqual({ ok: false, reason });
  });

  it('is refused under a key that the DID does not list', () => {
    expect(a2a.verifyCard(card, new Map())).toEqual({ ok: false, reason: 'unknown_key' });
  });
});

describe('readRuntimeCard', () => {
  it('prefers JSON-RPC in 1.0, wherever it is listed', () => {
    const supportedInterfaces = [
      { url: 'grpc', protocolBinding: 'GRPC', protocolVersion: '1.0' },
      { url: 'old', protocolBinding: 'JSONRPC', protocolVersion: '0.3' },
      { url: 'new', protocolBinding: 'jsonrpc', protocolVersion: '1.0', tenant: 't' },
    ];
    expect(a2a.readRuntimeCard({ name: 'A', supportedInterfaces }).interface).toEqual({
      url: 'new',
      binding: 'JSONRPC',
      streaming: false,
      dialect: '1.0',
      tenant: 't',
    });
  });

  it.each([
    [[], 'is not a JSON object'],
    [{ url: 'x' }, 'is not valid: name'],
    [{ name: 'A\0', url: 'x' }, 'a NUL character'],
    [
      { name: 'A', url: 'x', preferredTransport: 'GRPC' },
      'names no JSON-RPC or HTTP+JSON endpoint',
    ],
  ])('refuses %j', (json, words) => {
    expect(() => a2a.readRuntimeCard(json)).toThrow(words);
  });
});
