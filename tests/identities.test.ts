import { createHash, createPublicKey } from 'node:crypto';
import { verifyAgentCardSignature } from '@a2a-js/sdk';
import { DefaultAgentCardResolver } from '@a2a-js/sdk/client';
import { request } from 'undici';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { verifyConnectionToken } from '../dist/index.js';
import { type Gateway, startGateway } from './support/gateway.ts';
import { messageOf, requestOf, textOf } from './support/rpc.ts';
import { type SdkAgent, startSdkAgent } from './support/sdk-agent.ts';

let gateway: Gateway;
let agent: SdkAgent;
let ada: { did: string; baseUrl: string; agentId: string };

beforeAll(async () => {
  const env = { HANDFAST_MIRROR_SUFFIX: '.agent.mirror.test' };
  [gateway, agent] = await Promise.all([startGateway({ env }), startSdkAgent()]);
  ada = await gateway.api('/v1/agents', { name: 'ada.agent', upstream: agent.url });
});
afterAll(() => Promise.all([gateway.stop(), agent.stop()]));

const getJson = async (url: string): Promise<any> => (await fetch(url)).json();
const cardUrl = () => `${ada.baseUrl}.well-known/agent-card.json`;

describe('the card', () => {
  const verify = verifyAgentCardSignature(async (kid) => {
    const { keys } = await getJson(`${ada.baseUrl}.well-known/jwks.json`);
    return createPublicKey({ key: keys.find((key: any) => key.kid === kid), format: 'jwk' });
  });

  it("is the runtime's, with the ARP extension and our signature", async () => {
    const card = await getJson(cardUrl());
    expect(card).toMatchObject({ name: 'Test agent', version: '2.1.0', skills: [{ id: 'echo' }] });
    expect(JSON.stringify(card)).not.toContain(agent.url);
    const { params } = card.capabilities.extensions[0];
    expect(params).toMatchObject({
      did: 'did:web:ada.agent',
      scopes: expect.arrayContaining(['a2a.converse']),
    });
    for (const url of [params.arpCard, params.didDocument, params.pair]) {
      expect((await fetch(url)).status).toBe(200);
    }
    expect(JSON.parse(Buffer.from(card.signatures[0].protected, 'base64url').toString())).toEqual({
      alg: 'EdDSA',
      typ: 'JOSE',
      kid: 'did:web:ada.agent#key-1',
      jku: `${ada.baseUrl}.well-known/jwks.json`,
    });
  });

  it("verifies with the official SDK, raw or through the SDK's resolver, until it is altered", async () => {
    const resolved = await new DefaultAgentCardResolver().resolve(ada.baseUrl);
    await expect(verify(resolved)).resolves.toBeUndefined();
    await expect(verify(await getJson(cardUrl()))).resolves.toBeUndefined();
    await expect(verify({ ...resolved, name: 'Eve' })).rejects.toThrow(/signature/i);
  });

  it('is not sent again to a client that has it', async () => {
    const etag = (await fetch(cardUrl())).headers.get('etag')!;
    expect((await fetch(cardUrl(), { headers: { 'if-none-match': etag } })).status).toBe(304);
  });

  it('has a date, which no change leaves behind, however soon it comes', async () => {
    const { baseUrl } = await gateway.api('/v1/agents', { name: 'dated' });
    const url = `${baseUrl}.well-known/agent-card.json`;
    const since = { 'if-modified-since': (await fetch(url)).headers.get('last-modified')! };
    const statusWith = async (headers) => (await fetch(url, { headers })).status;
    expect(await statusWith(since)).toBe(304);
    expect(await statusWith({ ...since, 'if-none-match': '"other"' })).toBe(200);
    await gateway.api('/v1/agents/dated/keys/rotate', {});
    expect(await statusWith(since)).toBe(200);
  });

  it.each(['', 'peers/other/'])(
    'is at %sagent.json too, and tells 0.3 clients to send a bearer',
    async (under) => {
      const card = await getJson(`${ada.baseUrl}${under}.well-known/agent.json`);
      expect(card).toEqual(await getJson(`${ada.baseUrl}${under}.well-known/agent-card.json`));
      const [name] = Object.keys(card.security[0]);
      expect(card.securitySchemes[name]).toMatchObject({ type: 'http', scheme: 'bearer' });
    },
  );
});

describe.each(['ada.agent', 'ADA.agent:443', 'ada.agent.mirror.test'])('the host %s', (host) => {
  it.each(['agent-card.json', 'did.json', 'jwks.json', 'arp-card.json', 'arp.json'])(
    'serves the same %s as the base URL',
    async (file) => {
      const { body } = await request(`${gateway.publicUrl}/.well-known/${file}`, {
        headers: { host },
      });
      const byBaseUrl = await fetch(`${ada.baseUrl}.well-known/${file}`);
      expect(byBaseUrl.status).toBe(200);
      expect(await body.text()).toBe(await byBaseUrl.text());
    },
  );

  it('takes calls', async () => {
    const { bearer } = await gateway.connect('ada.agent');
    const { body } = await request(`${gateway.publicUrl}/a2a`, {
      method: 'POST',
      headers: { host, authorization: `Bearer ${bearer}`, 'content-type': 'application/json' },
      body: JSON.stringify(requestOf('message/send', { message: messageOf('by host') })),
    });
    expect(textOf(((await body.json()) as any).result)).toBe('echo: by host');
  });
});

it("publishes its scopes with upstream's parameter types", async () => {
  const { scopes } = await getJson(`${ada.baseUrl}.well-known/scope-catalog.json`);
  expect(scopes.find(({ id }) => id === 'a2a.invoke').parameters[0].type).toBe('AttributeList');
});

it('finds no agent by X-Forwarded-Host, and puts it in no URL', async () => {
  const headers = { 'x-forwarded-host': 'ada.agent' };
  const atRoot = await fetch(`${gateway.publicUrl}/.well-known/agent-card.json`, { headers });
  expect(atRoot.status).toBe(404);
  const forwarded = await fetch(cardUrl(), { headers: { 'x-forwarded-host': 'other.example' } });
  expect(await forwarded.json()).toEqual(await getJson(cardUrl()));
});

it('issues tokens that the library verifies from the published documents', async () => {
  const { bearer } = await gateway.pair(agent.url);
  const resolveDid = (did: string) => {
    const [host, ...path] = did.split(':').slice(2).map(decodeURIComponent);
    return getJson(`http://${host}/${path.join('/')}/did.json`);
  };
  expect(await verifyConnectionToken(bearer, { resolveDid })).toEqual({ ok: true });
  expect(await verifyConnectionToken(bearer, { resolveDid, now: new Date(2100, 0) })).toMatchObject(
    { ok: false },
  );
});

it('publishes each identity with its exact card URI, digest and snapshot', async () => {
  const bytes = await (await fetch(cardUrl())).text();
  const { items } = await getJson(`${gateway.publicUrl}/agents`);
  const listed = items.find(({ agent_id }: any) => agent_id === ada.agentId);

  expect(listed).toMatchObject({ agent_card_uri: cardUrl(), authority_implication: false });
  expect(listed.card_digest).toBe(createHash('sha256').update(bytes).digest('hex'));
  expect(await (await fetch(listed.snapshot_uri)).text()).toBe(bytes);
  const resolved = await getJson(`${gateway.publicUrl}/agents/${ada.agentId}`);
  expect(resolved.publications).toEqual([listed]);
  expect((await fetch(`${gateway.publicUrl}/agents/agentreg:none:none`)).status).toBe(404);
});
