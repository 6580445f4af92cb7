import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { adminOf, uniqueName } from '../support/admin.ts';
import { startArpHost } from '../support/arp-host.ts';
import { COMMAND_FLAGS } from '../support/command.ts';
import { eventually } from '../support/eventually.ts';
import { expiringSoon } from '../support/expiry.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { messageOf, post, requestOf, send, stateOf, type Target } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { leakedKeyScenes } from './leaked-keys.ts';

const pathOf = (file: string) => fileURLToPath(new URL(`../../${file}`, import.meta.url));

/** The `sh` blocks of each section of the page. */
const SECTIONS = readFileSync(pathOf('docs/guides/incidents.md'), 'utf8')
  .split(/^## /m)
  .slice(1)
  .map((text) => ({
    title: text.slice(0, text.indexOf('\n')),
    blocks: [...text.matchAll(/^```sh\n([^]*?)^```/gm)].map(([, block]) => block),
  }));

const partners: { stop(): Promise<void> }[] = [];
let gateway: Gateway;
let agent: SdkAgent;
let responder: ReturnType<typeof adminOf> & { key: string };

async function keyOf(scope: object) {
  const { id, key } = await gateway.api('/v1/api-keys', scope);
  return { id, key, ...adminOf(gateway.adminUrl, key) };
}

beforeAll(async () => {
  const env = { HANDFAST_TRUSTED_PROXIES: 'loopback' };
  [gateway, agent] = await Promise.all([startGateway({ env }), startSdkAgent()]);
  responder = await keyOf({ role: 'responder' });
});
afterAll(() => Promise.all([gateway, agent, ...partners].map((one) => one.stop())));

async function startPartner() {
  const host = await startArpHost(gateway);
  partners.push(host);
  return host;
}

/** Calls as if through a named proxy, for a client at `address`. */
function from(address: string, target: Target) {
  const headers = {
    'a2a-version': '1.0',
    'x-forwarded-for': address,
    'user-agent': `at ${address}`,
  };
  const ask = async (method: string, params: object) =>
    (await post(target, requestOf(method, params), headers)).result;
  return {
    send: async () => (await ask('SendMessage', { message: messageOf('hello') })).task,
    read: (id: string) => ask('GetTask', { id }),
  };
}

const outcomeOf = async (target: Target) => stateOf(await send(target, 'hello'));
const statusOf = async ({ connectionId }) =>
  (await gateway.api(`/v1/connections/${connectionId}`)).status;
const awaitReads = (connection: string, count: number) =>
  eventually(() => gateway.records({ connection, kind: 'read' })).toHaveLength(count);

/** Gives a section's variables, and for each of its blocks a check of what that printed and did. */
type Scene = () => Promise<{
  variables: Record<string, string>;
  checks: ((printed: string) => Promise<void>)[];
}>;

const SCENES: Record<string, Scene> = {
  ...leakedKeyScenes(() => ({ gateway, upstream: agent.url })),

  async 'A leaked bearer'() {
    const pairing = await gateway.pair(agent.url);
    const [partner, thief] = [from('192.0.2.1', pairing), from('2001:db8::bad', pairing)];
    const [theirs, stolen] = [await partner.send(), await thief.send()];
    await Promise.all([partner.read(theirs.id), thief.read(theirs.id)]);
    await awaitReads(pairing.connectionId, 2);
    return {
      variables: { CONNECTION_ID: pairing.connectionId, ADDRESS: '2001:DB8:0::BAD' },
      checks: [
        async (printed) => {
          expect(printed).toMatch(/CallDecided.* 192\.0\.2\.1 /);
          expect(printed.match(/TasksRead.*/g)).toEqual([expect.stringContaining('2001:db8::bad')]);
          await partner.send();
          expect(stateOf(await thief.send())).not.toBe('COMPLETED');
          const client = {
            userAgent: 'at 2001:db8::bad',
            credential: expect.stringMatching(/^bearer:\w{12}$/),
          };
          expect(await gateway.records({ source: '2001:db8::bad', limit: '1' })).toMatchObject([
            { client, data: { taskId: stolen.id } },
            { client, data: { taskIds: [theirs.id] } },
            { client, reason: 'connection_suspended' },
          ]);
        },
        async (printed) => {
          const [bearer] = /eyJ\S+/.exec(printed)!;
          expect(await outcomeOf({ ...pairing, bearer })).toBe('COMPLETED');
          expect(await outcomeOf(pairing)).not.toBe('COMPLETED');
        },
      ],
    };
  },

  async 'A leaked API key'() {
    const owner = uniqueName('team');
    const add = (name: string) =>
      gateway.api('/v1/agents', { name: `${owner}-${name}`, owner, upstream: agent.url });
    const [callee, caller, stopped] = await Promise.all(['callee', 'caller', 'stopped'].map(add));
    await gateway.api(`/v1/registry/agents/${stopped.name}/suspend`, {});
    const { invitation } = await gateway.api('/v1/connections', {
      agent: callee.name,
      peer: caller.name,
    });
    const { connectionId, bearer } = await gateway.api('/v1/invitations/accept', { invitation });
    const target = { baseUrl: callee.baseUrl, bearer };
    const before = await send(target, 'before the leak');

    const leaked = await keyOf({ role: 'owner', owner });
    await leaked.api(`/v1/connections/${connectionId}/token`, {});
    const thief = from('198.51.100.9', target);
    const after = await thief.send();
    await thief.read(before.id);
    await awaitReads(connectionId, 1);
    await gateway.api(`/v1/connections/${connectionId}/rotation`, { overlapSeconds: 600 });
    const inOverlap = await thief.send();
    const statuses = async (...agents: { name: string }[]) => {
      const { items } = await gateway.api('/v1/agents?limit=200');
      return agents.map(({ name }) => items.find((one) => one.name === name).status);
    };
    let late;
    return {
      variables: { KEY_ID: leaked.id, OWNER: owner },
      checks: [
        async (printed) => {
          expect(printed).toMatch(/TasksRead.*198\.51\.100\.9[^]*BearerDisclosed/);
          expect(printed).toContain(after.metadata.record_id);
          expect(printed).toContain(inOverlap.metadata.record_id);
          expect(printed).not.toContain(before.metadata.record_id);
          expect(await gateway.records({ by: leaked.id })).toMatchObject([
            { type: 'BearerDisclosed' },
          ]);
          expect(await outcomeOf(target)).toBe('REJECTED');
          expect((await responder.api('/v1/freezes')).owners).toEqual([owner]);
          late = await add('late');
          expect(await statuses(callee, late)).toEqual(['suspended', 'suspended']);
        },
        async () => {
          expect(await outcomeOf(target)).toBe('COMPLETED');
          expect((await responder.api('/v1/freezes')).owners).toEqual([]);
          expect(await statuses(late, stopped)).toEqual(['active', 'suspended']);
        },
      ],
    };
  },

  async "A leaked owner's key"() {
    const pairing = await gateway.pair(agent.url);
    return {
      variables: { OWNER: pairing.callee },
      checks: [
        async (printed) => {
          expect(await outcomeOf(pairing)).not.toBe('COMPLETED');
          const path = `/v1/connections/${pairing.connectionId}`;
          const { bearer } = await gateway.api(
            `/v1/connections/${(await gateway.api(path)).replacedBy}/token`,
            {},
          );
          expect(await outcomeOf({ ...pairing, bearer })).toBe('COMPLETED');
          expect(printed).toContain(
            (await gateway.api(`/v1/owners/${pairing.callee}/key`)).fingerprint,
          );
        },
      ],
    };
  },

  async 'A partner gone bad'() {
    const partner = await startPartner();
    const first = await partner.pairAsCaller(agent.url);
    const offer = () => gateway.api('/v1/connections', { agent: first.name, peer: partner.did });
    const accept = ({ invitation }) =>
      gateway.api('/v1/invitations/complete', { acceptance: partner.countersign(invitation) });
    const [held, open] = [await offer(), await offer()];
    const owner = await keyOf({ role: 'owner', owner: first.name });
    await accept(held);
    await owner.api(`/v1/connections/${held.connectionId}/suspend`, {});
    await send(first, 'hello');
    return {
      variables: { PARTNER_DID: partner.did },
      checks: [
        async (printed) => {
          expect(printed).toMatch(new RegExp(`${partner.did} +1 +0`));
          expect(printed).toContain(`The partner ${partner.did} is frozen.`);
          expect(await outcomeOf(first)).not.toBe('COMPLETED');
          await accept(open);
          expect(await statusOf(open)).toBe('suspended');
          const resume = ({ connectionId }) =>
            owner.request(`/v1/connections/${connectionId}/resume`, {});
          expect((await resume(held)).body.error.code).toBe('frozen');
          expect((await resume(first)).status).toBe(403);
        },
        async () => {
          expect(await outcomeOf(first)).toBe('COMPLETED');
          expect(await statusOf(held)).toBe('suspended');
        },
      ],
    };
  },
};

// The last section replaces every agent's key, which is cheapest while there are few.
it.for(SECTIONS.toReversed())('the runbook deals with $title', async ({ title, blocks }) => {
  const { variables, checks } = await SCENES[title]();
  expect(checks).toHaveLength(blocks.length);
  for (const [at, block] of blocks.entries()) {
    const token = block.startsWith('# As an admin') ? gateway.token : responder.key;
    const env = { ...variables, HANDFAST_URL: gateway.adminUrl, HANDFAST_TOKEN: token };
    const script = `handfast() { "${process.execPath}" ${COMMAND_FLAGS.join(' ')} "${pathOf('bin/handfast.js')}" "$@"; }\n${block}`;
    await checks[at]((await promisify(execFile)('/bin/sh', ['-euc', script], { env })).stdout);
  }
});

describe('a freeze', () => {
  it("of a partner's owner covers its agents, and outlasts the thaw of one", async () => {
    const partner = await startPartner();
    const pairing = await partner.pairAsCaller(agent.url);
    const { principal: owner }: any = await partner.documents['/.well-known/did.json']();
    const all = { agents: [], connections: [pairing.connectionId] };
    expect(await responder.api('/v1/freeze', { partner: owner.did })).toEqual(all);
    await responder.api('/v1/freeze', { partner: partner.did });
    expect((await gateway.api('/v1/unfreeze', { partner: partner.did })).connections).toEqual([]);
    expect(await gateway.api('/v1/unfreeze', { partner: owner.did })).toEqual(all);
  });

  it('holds against an agreement and a rotation', async () => {
    const pairing = await gateway.pair(agent.url);
    const { name, baseUrl } = await gateway.api('/v1/agents', {
      name: uniqueName('other'),
      upstream: agent.url,
    });
    const terms = { agents: { owner: name }, peers: { owner: pairing.caller } };
    await gateway.api(`/v1/agreements/${name}`, terms);
    const agreed = { baseUrl, bearer: (await keyOf({ role: 'agent', agent: pairing.caller })).key };

    await responder.api('/v1/freeze', { partner: pairing.caller });
    const { bearer } = await gateway.api(`/v1/connections/${pairing.connectionId}/rotation`, {});
    const outcomes = () => Promise.all([agreed, { ...pairing, bearer }].map(outcomeOf));
    expect(await outcomes()).not.toContain('COMPLETED');
    await gateway.api('/v1/unfreeze', { partner: pairing.caller });
    expect(await outcomes()).toEqual(['COMPLETED', 'COMPLETED']);

    await gateway.api(`/v1/agreements/${name}-wider`, terms);
    expect((await responder.request(`/v1/agreements/${name}/remove`, {})).status).toBe(403);
    await responder.api(`/v1/agreements/${name}-wider/remove`, {});
  });

  it('holds where an agent is observed, as does an agreement against a responder', async () => {
    const add = (name: string) =>
      gateway.api('/v1/agents', { name: uniqueName(name), upstream: agent.url });
    const [{ name, baseUrl }, { name: caller }] = await Promise.all(['callee', 'caller'].map(add));
    await gateway.api(`/v1/agents/${name}/observe`, { seconds: 600 });
    const known = { baseUrl, bearer: (await keyOf({ role: 'agent', agent: caller })).key };
    const delivered = () =>
      Promise.all([known, { baseUrl }].map(async (one) => (await outcomeOf(one)) === 'COMPLETED'));
    for (const [target, expected] of [
      [{ partner: caller }, [false, true]],
      [{ owner: caller }, [false, true]],
      [{ partner: name }, [false, false]],
    ] as const) {
      await responder.api('/v1/freeze', target);
      expect([target, await delivered()]).toEqual([target, expected]);
      await gateway.api('/v1/unfreeze', target);
    }
    expect(await delivered()).toEqual([true, true]);

    await gateway.api(`/v1/agreements/${name}`, {
      agents: { owner: name },
      peers: { owner: caller },
    });
    expect((await responder.request(`/v1/agreements/${name}/remove`, {})).status).toBe(403);
    await responder.api(`/v1/agents/${name}/enforce`, {});
    await responder.api(`/v1/agreements/${name}/remove`, {});
  });

  it('puts off an automatic renewal until the thaw', async () => {
    const { connectionId, caller, expiry } = await expiringSoon(async (expiresAt) => {
      const pairing = await gateway.pair(agent.url, { expiresAt });
      await responder.api('/v1/freeze', { partner: pairing.caller });
      return pairing;
    });
    const path = `/v1/connections/${connectionId}`;
    await gateway.api(`${path}/renewal`, { renew: 'auto' });
    await eventually(Date.now).toBeGreaterThan(expiry);
    expect(await gateway.api(path)).toMatchObject({ replacedBy: null, renewsAt: null });
    await gateway.api('/v1/unfreeze', { partner: caller });
    await eventually(async () => (await gateway.api(path)).replacedBy).not.toBeNull();
    await gateway.api(`${path}/revoke`, {});
  });

  it.for([{ owner: 'nobody' }, { partner: 'did:web:nobody.example' }])(
    'of %o is refused',
    async (target) => {
      expect((await responder.request('/v1/freeze', target)).status).toBe(404);
    },
  );
});

it("lets no owner undo a responder's stop, and no responder start an agent", async () => {
  const { connectionId, callee, caller } = await gateway.pair(agent.url);
  const owner = await keyOf({ role: 'owner', owner: callee });
  await Promise.all([
    responder.api(`/v1/connections/${connectionId}/suspend`, {}),
    responder.api(`/v1/registry/agents/${caller}/status`, { status: 'quarantined' }),
  ]);
  expect((await owner.request(`/v1/connections/${connectionId}/resume`, {})).status).toBe(403);
  const start = { status: 'restricted', basis: 'none' };
  expect((await responder.request(`/v1/registry/agents/${caller}/status`, start)).status).toBe(403);
});

it('counts by owner and caller, and keeps a source only until it is erased', async () => {
  const pairing = await gateway.pair(agent.url);
  const { connectionId: connection, callee, caller } = pairing;
  const client = from('203.0.113.5', pairing);
  await client.read((await client.send()).id);
  for (let count = 0; count < 2; count += 1) await outcomeOf({ baseUrl: pairing.baseUrl });
  await awaitReads(connection, 1);

  const owner = await keyOf({ role: 'owner', owner: callee });
  const groupsBy = async (by: string) => (await owner.api(`/v1/audit/summary?by=${by}`)).groups;
  await eventually(() => groupsBy('owner')).toMatchObject([
    { name: callee, allowed: 1, denials: { token_missing: 2 } },
  ]);
  expect(await groupsBy('caller')).toContainEqual({
    name: caller,
    calls: 1,
    allowed: 1,
    denied: 0,
    denials: {},
  });
  const metrics = await (await fetch(`${gateway.adminUrl}/metrics`)).text();
  expect(metrics).toContain(`owner_decisions_total{owner="${callee}",decision="allow"} 1`);
  expect(metrics).toContain(`caller_decisions_total{caller="${caller}",decision="allow"} 1`);

  expect((await owner.records({ source: '192.0.2.1' })).length).toBe(0);
  expect(await owner.records({ source: '203.0.113.5' })).toHaveLength(2);
  expect(await gateway.records({ source: '203.0.113.0/29' })).toHaveLength(2);
  expect(await gateway.records({ source: '203.0.113.0/30' })).toEqual([]);
  await gateway.api('/v1/erasures', { connection });
  expect(await gateway.records({ source: '203.0.113.5' })).toEqual([]);
  expect(JSON.stringify(await gateway.api('/v1/events?since=2020-01-01T00:00:00Z'))).not.toContain(
    '192.0.2.1',
  );
  for (const service of ['registry', 'policy', 'ledger']) {
    const { tables } = await gateway.api(`/v1/services/${service}/rebuild`, { check: true });
    expect(tables.filter(({ missing, unexpected }) => missing + unexpected !== 0)).toEqual([]);
  }
});
