import { randomUUID } from 'node:crypto';
import * as arp from '@handfast/arp';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { keyOf, startArpHost } from '../support/arp-host.ts';
import { startDeployment } from '../support/deployment.ts';
import { expiringSoon } from '../support/expiry.ts';
import { messageOf, post, requestOf, send, stateOf, textOf } from '../support/rpc.ts';
import { startSdkAgent } from '../support/sdk-agent.ts';

const REQUIRE_DPOP = { obligations: [{ type: 'require_dpop', params: {} }] };
const WAIT = { timeout: 20_000 };
let gateway, agent;
const hosts = [];

beforeAll(async () => {
  [gateway, agent] = await Promise.all([startDeployment(), startSdkAgent()]);
  await gateway.serve(['all']);
  await Promise.all([gateway.serve(['policy']), gateway.ready()]);
});
afterAll(() => Promise.all([gateway, agent, ...hosts].map((server) => server.stop())));

async function newHost() {
  const host = await startArpHost(gateway);
  hosts.push(host);
  return host;
}

const deliveriesOf = (text) => agent.texts().filter((said) => said === text).length;

describe.concurrent('proof of possession', () => {
  const proofOf = ({ baseUrl, bearer }, key, now = new Date()) =>
    arp.signDpopProof(
      { method: 'POST', url: `${baseUrl}a2a`, tokenHash: arp.tokenHashOf(bearer) },
      key,
      now,
    );
  const ask = async ({ baseUrl, bearer }, dpop, method, params) =>
    post({ baseUrl }, requestOf(method, params), {
      'a2a-version': '1.0',
      authorization: `DPoP ${bearer}`,
      dpop: await dpop,
    });
  const sendWith = async (callee, proof, text, rest) =>
    (await ask(callee, proof, 'SendMessage', { message: messageOf(text, rest) })).result.task;

  it('takes a proof at the base URL only if it was made for that URL', async () => {
    const host = await newHost();
    const callee = await host.pairAsCaller(agent.url, REQUIRE_DPOP);
    const { baseUrl, bearer } = callee;
    async function statusAt(url, provenUrl) {
      const request = { method: 'POST', url: provenUrl, tokenHash: arp.tokenHashOf(bearer) };
      const dpop = await arp.signDpopProof(request, host.keys[0], new Date());
      const headers = {
        'content-type': 'application/json',
        'a2a-version': '1.0',
        authorization: `DPoP ${bearer}`,
        dpop,
      };
      return (
        await fetch(url, {
          method: 'POST',
          headers,
          body: JSON.stringify(requestOf('ListTasks', {})),
        })
      ).status;
    }
    for (const url of [baseUrl, baseUrl.slice(0, -1)]) expect(await statusAt(url, url)).toBe(200);
    expect(await statusAt(baseUrl, `${baseUrl}a2a`)).toBe(401);
  });

  it('makes a copied token useless, on every method', async () => {
    const host = await newHost();
    const callee = await host.pairAsCaller(agent.url, REQUIRE_DPOP);
    const [key] = host.keys;
    const asked = await sendWith(callee, proofOf(callee, key), 'ask');
    const done = await sendWith(callee, proofOf(callee, key), 'proven', { taskId: asked.id });
    expect(textOf(done)).toBe('done: proven');
    const explained = await gateway.api(`/v1/audit/decisions/${done.metadata.record_id}`);
    expect(explained.inputs.proof).toEqual({
      method: 'dpop',
      check: 'valid',
      key: arp.toMultibase(key.publicKey),
    });

    expect((await send(callee, 'copied')).metadata.reason).toBe('proof_required');
    const bad = [
      '',
      proofOf(callee, keyOf('a thief')),
      proofOf(callee, key, new Date(Date.now() - 120_000)),
      proofOf({ ...callee, baseUrl: `${gateway.publicUrl}/id/other/` }, key),
    ];
    for (const proof of bad) {
      expect((await sendWith(callee, proof, 'copied')).metadata.reason).toBe('proof_invalid');
      const { status, headers } = await ask(callee, proof, 'GetTask', { id: done.id });
      expect([status, headers.get('www-authenticate')]).toEqual([
        401,
        'DPoP error="invalid_dpop_proof", algs="EdDSA"',
      ]);
    }
    expect(deliveriesOf('copied')).toBe(0);
  });

  it('takes one proof once, whichever replica sees it', async () => {
    const host = await newHost();
    const callee = await host.pairAsCaller(agent.url, REQUIRE_DPOP);
    const proof = proofOf(callee, host.keys[0]);
    const tasks = await Promise.all(
      Array.from({ length: 20 }, () => sendWith(callee, proof, 'raced')),
    );
    for (let later = 0; later < 6; later += 1) tasks.push(await sendWith(callee, proof, 'raced'));
    expect(tasks.filter(({ metadata }) => metadata.reason === 'proof_replayed')).toHaveLength(25);
    expect(deliveriesOf('raced')).toBe(1);
  });

  it('takes either key while a rotation overlaps', async () => {
    const host = await newHost();
    const callee = await host.pairAsCaller(agent.url, REQUIRE_DPOP);
    host.keys.unshift(keyOf(`${host.did}#key-2`));
    for (const key of host.keys)
      expect(stateOf(await sendWith(callee, proofOf(callee, key), 'rotating'))).toBe('COMPLETED');
  });
});

describe.concurrent('DIDComm', () => {
  const envelopeOf = (host, to, body, rest = {}, key = host.keys[0]) =>
    arp.signEnvelope(
      {
        id: randomUUID(),
        type: `${arp.DIDCOMM_PROTOCOL}/request`,
        from: host.did,
        to: [to.did],
        created_time: Math.floor(Date.now() / 1000),
        body: { connection_id: to.connectionId, ...body },
        ...rest,
      },
      key,
    );
  async function deliver({ baseUrl }, envelope) {
    const body = await envelope;
    const headers = { 'content-type': arp.ENVELOPE_TYPE };
    const response = await fetch(`${baseUrl}didcomm`, { method: 'POST', headers, body });
    return { status: response.status, ...(await response.json()) };
  }
  const RESPONSE = `${arp.DIDCOMM_PROTOCOL}/response`;

  it('delivers a request once, and signs the response until it is taken', async () => {
    const host = await newHost();
    const callee = await host.pairAsCaller(agent.url);
    host.didcommStatus = 503;
    const envelope = await envelopeOf(
      host,
      callee,
      { text: 'enveloped', connection_id: undefined },
      { thid: 't1' },
    );
    const { a2a_task_id: taskId, ...receipt } = await deliver(callee, `${envelope}\r\n`);
    expect(receipt).toMatchObject({ status: 202, ok: true, decision: 'allow' });
    expect(await deliver(callee, envelope)).toMatchObject({
      status: 400,
      error: { code: 'replayed_envelope' },
    });

    await vi.waitUntil(() => host.envelopes.length > 0, WAIT);
    host.didcommStatus = 200;
    const hurry = 'update tasks.owed_responses set due_at = now() where task_id = $1 returning 1';
    await vi.waitUntil(async () => (await gateway.sql(hurry, [taskId])).length === 0, {
      ...WAIT,
      interval: 500,
    });
    const { message, kid, isSignedBy } = host.envelopes[1];
    expect(message).toMatchObject({
      type: RESPONSE,
      thid: 't1',
      to: [host.did],
      body: { text: 'echo: enveloped' },
    });
    const document = await (await fetch(`${callee.baseUrl}did.json`)).json();
    expect(isSignedBy(arp.keysFor(document, 'authentication').get(kid))).toBe(true);
    expect(arp.didcommEndpointOf(document)).toBe(`${callee.baseUrl}didcomm`);
    expect(deliveriesOf('enveloped')).toBe(1);
  });

  it('delivers nothing that is forged, stale, misaddressed or from a stranger', async () => {
    const [host, stranger] = await Promise.all([newHost(), newHost()]);
    const callee = await host.pairAsCaller(agent.url);
    const body = { text: 'refused' };
    const forger = keyOf(host.keys[0].kid);
    const cases = [
      ['invalid_envelope', ''],
      ['invalid_envelope', envelopeOf(host, callee, body, {}, stranger.keys[0])],
      ['invalid_signature', envelopeOf(host, callee, body, {}, forger)],
      ['unknown_peer', envelopeOf(host, callee, { ...body, connection_id: undefined }, {}, forger)],
      ['unknown_peer', envelopeOf(stranger, callee, body)],
      ['unknown_peer', envelopeOf(stranger, callee, body, { type: RESPONSE })],
      ['unknown_peer', envelopeOf(stranger, callee, body, { to: ['did:web:peer'] })],
      ['unknown_thread', envelopeOf(host, callee, body, { type: RESPONSE, thid: 'unasked' })],
      ['unknown_connection', envelopeOf(host, callee, { ...body, connection_id: 'conn_other' })],
      ['wrong_agent', envelopeOf(host, callee, body, { to: [stranger.did] })],
      [
        'expired_envelope',
        envelopeOf(host, callee, body, { created_time: Date.now() / 1000 - 400 }),
      ],
      ['expired_envelope', envelopeOf(host, callee, body, { created_time: undefined })],
    ];
    const answers = await Promise.all(cases.map(([, envelope]) => deliver(callee, envelope)));
    expect(answers).toMatchObject(
      cases.map(([code]) => ({ status: 400, ok: false, error: { code } })),
    );
    await gateway.api(`/v1/connections/${callee.connectionId}/revoke`, {});
    expect((await deliver(callee, envelopeOf(host, callee, body))).error.code).toBe(
      'connection_revoked',
    );
    expect(deliveriesOf('refused')).toBe(0);
  });

  it('delivers nothing on a connection that has expired', async () => {
    const host = await newHost();
    const callee = await expiringSoon((expiresAt) => host.pairAsCaller(agent.url, { expiresAt }));
    await vi.waitUntil(() => Date.now() > callee.expiry, WAIT);
    const { error } = await deliver(callee, envelopeOf(host, callee, { text: 'late' }));
    expect([error.code, deliveriesOf('late')]).toEqual(['connection_expired', 0]);
  });

  it('decides a typed request by its action and resource', async () => {
    const host = await newHost();
    const policy = `permit (principal, action == Action::"relay_to_principal", resource);
      permit (principal, action == Action::"search", resource == Collection::"research");`;
    const callee = await host.pairAsCaller(agent.url, { policy });
    const search = (resource) =>
      deliver(callee, envelopeOf(host, callee, { action: 'search', resource }));
    expect(await search('Collection:research')).toMatchObject({ status: 202, decision: 'allow' });
    expect(await search('Collection:private')).toMatchObject({
      status: 202,
      decision: 'deny',
      reason: 'policy_denied',
    });
  });

  it('gives each outbound call its own response, and only from its callee', async () => {
    const [host, other] = await Promise.all([newHost(), newHost()]);
    const caller = await host.pairAsCallee();
    const call = (text) =>
      gateway.api('/v1/calls', {
        from: caller.name,
        to: host.did,
        transport: 'didcomm',
        message: messageOf(text, { contextId: 'shared' }),
      });
    const tasks = Promise.all([call('one'), call('two')]);
    await vi.waitUntil(() => host.envelopes.length === 2, WAIT);
    for (const { thid, body } of host.envelopes.map(({ message }) => message).toReversed()) {
      const from = (signer) =>
        envelopeOf(signer, caller, { text: `re: ${String(body.text)}` }, { type: RESPONSE, thid });
      expect((await deliver(caller, from(other))).status).toBe(400);
      expect((await deliver(caller, from(host))).status).toBe(202);
      expect((await deliver(caller, from(host))).error.code).toBe('unknown_thread');
    }
    expect((await tasks).map(textOf)).toEqual(['re: one', 're: two']);
  });
});
