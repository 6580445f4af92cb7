import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SendMessageRequest, Task } from '@a2a-js/sdk';
import { createCaller } from '@handfast/sdk';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { uniqueName } from '../support/admin.ts';
import { keyOf, startArpHost } from '../support/arp-host.ts';
import { clientOf, legacyClientOf } from '../support/clients.ts';
import { ROOT, run } from '../support/command.ts';
import { sharedGateway } from '../support/shared-gateway.ts';
import { listen } from '../support/listener.ts';
import { messageOf, rpc, send, stateOf, textOf } from '../support/rpc.ts';
import { startLegacySdkAgent, startSdkAgent } from '../support/sdk-agent.ts';

let gateway, agent;
const servers = [];
const kept = (server) => (servers.push(server), server);

beforeAll(async () => {
  [gateway, agent] = await Promise.all([sharedGateway(), startSdkAgent().then(kept)]);
});
afterAll(() => Promise.all(servers.map((server) => server.stop())));

async function callerOf(name) {
  const { baseUrl } = await gateway.api(`/v1/agents/${name}`);
  const { id: keyId, key } = await gateway.api('/v1/api-keys', { role: 'agent', agent: name });
  return { name, keyId, key, baseUrl, ...createCaller({ baseUrl, key }) };
}

async function callerWithPeer(url, rest = {}) {
  const { name } = await gateway.api('/v1/agents', { name: uniqueName('caller') });
  const peer = await gateway.api('/v1/peers', { agent: name, url, ...rest });
  const caller = await callerOf(name);
  return { ...caller, peer, endpoint: { baseUrl: peer.baseUrl, bearer: caller.key } };
}

const decisionsOn = async (connection) =>
  (await gateway.records({ connection })).filter(({ decision }) => decision);
const requestWith = (text) =>
  agent.requests.find(({ body }) => JSON.stringify(body).includes(text));

describe.concurrent('a peer that knows no ARP', () => {
  it('is called from the command line with its stored credential, after a recorded decision', async () => {
    const { name } = await gateway.api('/v1/agents', { name: uniqueName('caller') });
    const file = join(gateway.data, 'credential');
    await writeFile(file, '\uFEFFs3cret\r\n');
    const card = `${agent.url}/.well-known/agent-card.json`;
    const added = await gateway.json(
      'peer',
      'add',
      card,
      '--agent',
      name,
      '--credential-file',
      file,
    );
    const task = await gateway.json('send', '--from', name, '--to', agent.url, 'by command');
    expect([stateOf(task), textOf(task)]).toEqual(['COMPLETED', 'echo: by command']);
    const { headers } = requestWith('by command');
    expect(headers).toMatchObject({ authorization: 'Bearer s3cret', 'a2a-version': '1.0' });
    expect(Object.keys(headers).filter((header) => header.includes('handfast'))).toEqual([]);
    expect(await decisionsOn(added.connectionId)).toMatchObject([
      { id: task.metadata.record_id, decision: 'allow' },
    ]);
    expect(JSON.stringify(await gateway.records())).not.toContain('s3cret');
  });

  it('is called by the example program', async () => {
    const { baseUrl, key } = await callerWithPeer(agent.url);
    const bin = `${ROOT}/examples/outbound-call.mjs`;
    const result = await run([agent.url, 'hi'], {
      bin,
      env: { AGENT_URL: baseUrl, AGENT_KEY: key },
    });
    expect(result).toMatchObject({ status: 0, stdout: 'echo: hi\n' });
  });

  it('is called by stock clients of either version, whichever it speaks itself', async () => {
    const { endpoint } = await callerWithPeer(kept(await startLegacySdkAgent()).url);
    const client = await clientOf(endpoint);
    const task = await client.sendMessage(
      SendMessageRequest.fromJSON({ message: messageOf('new') }),
    );
    expect(textOf(Task.toJSON(task))).toBe('echo: new');
    expect((await client.getAgentCard()).name).toBe('Test agent');
    const message = {
      kind: 'message',
      messageId: 'm',
      role: 'user',
      parts: [{ kind: 'text', text: 'old' }],
    };
    expect(textOf(await (await legacyClientOf(endpoint)).sendMessage({ message }))).toBe(
      'echo: old',
    );
  });

  it('has its task followed, answered and canceled', async () => {
    const caller = await callerWithPeer(agent.url);
    const asked = await caller.send(agent.url, 'ask');
    expect(asked).toEqual({ task: expect.objectContaining({ id: expect.any(String) }) });
    const answer = { parts: [{ text: 'that one' }], taskId: asked.task.id };
    expect((await caller.send(agent.url, answer)).response.text).toBe('done: that one');

    const [one, two] = await Promise.all(
      ['hold out 1', 'hold out 2'].map((text) =>
        send(caller.endpoint, text, { returnImmediately: true }),
      ),
    );
    await vi.waitUntil(
      () => agent.isHolding('hold out 1') && agent.isHolding('hold out 2'),
      20_000,
    );
    agent.release('hold out 1');
    expect((await caller.follow(agent.url, one.id)).response.text).toBe('done: hold out 1');
    expect((await caller.cancel(agent.url, two.id)).denial.state).toBe('TASK_STATE_CANCELED');
    await vi.waitUntil(() => agent.canceled.length > 0, 20_000);
  });

  it('gets nothing that the terms, the registry or a revocation forbids', async () => {
    const peer = kept(await startSdkAgent());
    const policy =
      'permit (principal, action, resource) unless { context.call.text like "*salary*" };';
    const caller = await callerWithPeer(peer.url, { policy });
    const codeOf = async (text) => (await caller.send(peer.url, text)).denial?.code;
    expect(await codeOf('the salary list')).toBe('policy_denied');
    await gateway.api(`/v1/registry/agents/${caller.name}/suspend`, {});
    expect(await codeOf('hello')).toBe('authority_denied');
    await gateway.api(`/v1/connections/${caller.peer.connectionId}/revoke`, {});
    const { status, stdout } = await gateway.run(
      'send',
      '--from',
      caller.name,
      '--to',
      peer.url,
      'hi',
    );
    expect([status, stdout]).toEqual([1, expect.stringContaining('connection_revoked')]);
    expect(peer.requests).toEqual([]);
  });

  it('keeps its connection when added again, unless the terms change', async () => {
    const { name, peer, ...caller } = await callerWithPeer(agent.url, { credential: 'first' });
    const add = (rest) => gateway.api('/v1/peers', { agent: name, url: `${agent.url}/`, ...rest });
    expect((await add({ credential: 'second' })).connectionId).toBe(peer.connectionId);
    await add({ obligations: [{ type: 'redact_regex', params: { pattern: '\\d+' } }] });
    expect((await gateway.api(`/v1/connections/${peer.connectionId}`)).status).toBe('revoked');
    await add({ purpose: 'The obligation is kept' });
    expect((await caller.send(agent.url, 'pin 1234')).response.text).toBe('echo: pin [redacted]');
    expect(requestWith('pin 1234').headers.authorization).toBe('Bearer second');
  });

  it('cannot redirect its credential by changing its card', async () => {
    let endpoint = `${agent.url}/rpc`;
    const { url } = kept(
      await listen((_, response) =>
        response.end(JSON.stringify({ name: 'Moves', supportedInterfaces: [{ url: endpoint }] })),
      ),
    );
    const caller = await callerWithPeer(url);
    const elsewhere = kept(await startSdkAgent());
    endpoint = `${elsewhere.url}/rpc`;
    // Adding it for another agent reads the card afresh.
    await callerWithPeer(url);
    expect((await caller.send(url, 'hello')).denial.code).toBe('peer_card_invalid');
    expect(elsewhere.requests).toEqual([]);
  });
});

describe.concurrent("an agent's key", () => {
  it('makes only its own calls, to its own peers, until it is revoked', async () => {
    const [ours, theirs] = await Promise.all([
      callerWithPeer(agent.url),
      callerWithPeer(agent.url),
    ]);
    const { id } = await send(ours.endpoint, 'mine');
    const statusWith = async (bearer) =>
      (await rpc({ ...ours.endpoint, bearer }, 'GetTask', { id })).status;
    const keys = [ours.key, theirs.key, gateway.token, undefined];
    expect(await Promise.all(keys.map(statusWith))).toEqual([200, 403, 401, 401]);
    expect((await rpc(theirs.endpoint, 'GetTask', { id })).error.code).toBe(-32001);

    let visits = 0;
    const stranger = kept(await listen((_, response) => response.end(`${(visits += 1)}`)));
    for (const peer of [stranger.url, theirs.name, theirs.peer.connectionId, 'a b/\\'])
      await expect(ours.send(peer, 'hi')).rejects.toMatchObject({
        status: 403,
        message: expect.stringMatching(/no connection/),
      });
    expect(visits).toBe(0);

    await gateway.api(`/v1/api-keys/${ours.keyId}/revoke`, {});
    expect(await statusWith(ours.key)).toBe(401);
  });

  it('reaches an agent hosted here under one decision, by any of its names', async () => {
    const { callee, caller: name, connectionId, baseUrl } = await gateway.pair(agent.url);
    const { did } = await gateway.api(`/v1/agents/${callee}`);
    const caller = await callerOf(name);
    const names = [
      callee.toUpperCase(),
      did,
      `${baseUrl}.well-known/agent-card.json`,
      connectionId,
    ];
    for (const peer of names)
      expect((await caller.send(peer, 'near')).response.text).toBe('echo: near');
    const pasted = { baseUrl: `${caller.baseUrl}peers/${did}/`, bearer: caller.key };
    expect(textOf(await send(pasted, 'near'))).toBe('echo: near');
    expect(await decisionsOn(connectionId)).toHaveLength(5);
    await expect((await callerOf(callee)).send(connectionId, 'back')).rejects.toThrow(
      /no connection/,
    );
  });
});

describe.concurrent("a peer on upstream ARP's host", () => {
  it("gets the token, in RFC-0005's form after one refusal, and is polled", async () => {
    const host = kept(await startArpHost(gateway));
    const { name, did, bearer, connectionId } = await host.pairAsCallee();
    const caller = await callerOf(name);
    expect((await caller.send(host.url, 'hello')).response.text).toBe('At last.');
    expect(host.calls.map(({ body }) => body.method)).toEqual([
      'SendMessage',
      'message/send',
      'tasks/get',
    ]);
    expect(host.calls[1]).toMatchObject({
      headers: {
        authorization: `Bearer ${bearer}`,
        'a2a-extensions': 'https://arp.run/ext/arp/v1',
      },
      body: {
        params: {
          message: {
            role: 'ROLE_USER',
            metadata: { arp: { from: did, connection_id: connectionId } },
          },
        },
      },
    });
    expect((await caller.send(host.did, 'unpaired')).denial).toMatchObject({
      code: 'peer_refused',
      reason: expect.stringContaining('Pair first.'),
    });
  });

  it("gets nothing if its card is not signed by its DID's key", async () => {
    const host = kept(await startArpHost(gateway));
    const { name } = await host.pairAsCallee();
    host.cardKey = keyOf(`${host.did}#key-1`);
    const said = await (await callerOf(name)).send(host.did, 'hello').then(
      ({ denial }) => denial.reason,
      ({ message }) => message,
    );
    expect(said).toContain('does not verify');
    expect(host.calls).toEqual([]);
  });
});
