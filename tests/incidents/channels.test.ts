import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { uniqueName } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { listen } from '../support/listener.ts';
import { send } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';

const SECRET = `whsec_${Buffer.alloc(32, 'secret').toString('base64')}`;
const HELD = { obligations: [{ type: 'require_principal_confirmation', params: {} }] };

let gateway: Gateway;
let agent: SdkAgent;
let receiver: Awaited<ReturnType<typeof listen>>;
const posts: { path: string; headers: any; body: string; status: number }[] = [];
const refusing = new Set<string>();

beforeAll(async () => {
  const env = { HANDFAST_CARD_CHECK_INTERVAL: '2s', HANDFAST_MAX_SEALING_LAG: '8s' };
  [gateway, agent] = await Promise.all([startGateway({ env }), startSdkAgent()]);
  receiver = await listen(async (request, response) => {
    const path = request.url!.slice(1);
    const status = refusing.has(path) ? 503 : 204;
    posts.push({ path, headers: request.headers, body: await text(request), status });
    response.writeHead(status).end();
  });
});
afterAll(() => Promise.all([gateway.stop(), agent.stop(), receiver.stop()]));

const setChannel = (name: string, more = {}) =>
  gateway.api(`/v1/channels/${name}`, { url: `${receiver.url}/${name}`, secret: SECRET, ...more });

/** What a channel has taken, as the library verifies it. */
const heardBy = (name: string, secret = SECRET): any[] =>
  posts
    .filter(({ path, status }) => path === name && status === 204)
    .map(({ body, headers }) => new Webhook(secret).verify(body, headers));

/** An agent that is its own owner, with a channel of the same name. */
async function team(upstream = agent.url, channel = {}) {
  const added = await gateway.api('/v1/agents', { name: uniqueName('team'), upstream });
  await setChannel(added.name, { owner: added.name, ...channel });
  const hears = (type: string, data: object) =>
    eventually(() => heardBy(added.name)).toMatchObject([{ type, data }]);
  return { ...added, hears };
}
const page = (path: string) => `${gateway.adminUrl}/console${path}`;
const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString();

describe.concurrent("an owner's channel hears only of its own", () => {
  it('held call, without its content', async () => {
    const { name, hears } = await team();
    const pairing = await gateway.connect(name, HELD);
    const { metadata } = await send(pairing, 'confidential', { returnImmediately: true });
    const message = `A call from ${pairing.caller} to ${name} awaits approval.`;
    await hears('approval.requested', { message, url: page(`/approvals/${metadata.record_id}`) });
    expect(JSON.stringify(heardBy(name))).not.toContain('confidential');
  });

  it('request to pair, without what the stranger wrote', async () => {
    const { name, did, hears } = await team();
    const { name: asker } = await gateway.api('/v1/agents', { name: uniqueName('asker') });
    await gateway.api('/v1/pairing-requests', { agent: asker, peer: did, note: 'confidential' });
    await hears('pairing.requested', { agent: did, url: page('/approvals') });
    expect(JSON.stringify(heardBy(name))).not.toMatch(/confidential|asker/);
  });

  it('terms that have under a week left', async ({ expect }) => {
    const { name, hears } = await team();
    await gateway.connect(name, { expiresAt: inDays(8) });
    const { connectionId } = await gateway.connect(name, { expiresAt: inDays(6) });
    await hears('connection.expiring', { count: 1, url: page(`/connections/${connectionId}`) });
    expect(await gateway.records({ connection: connectionId })).toContainEqual(
      expect.objectContaining({ type: 'ConnectionExpiring' }),
    );
  });

  it('key that has under a week left', async ({ expect }) => {
    const { name, hears } = await team();
    await gateway.api('/v1/api-keys', { role: 'agent', agent: name, expiresAt: inDays(8) });
    const { id } = await gateway.api('/v1/api-keys', {
      role: 'agent',
      agent: name,
      expiresAt: inDays(6),
    });
    await hears('key.expiring', { count: 1, keyId: id });
    expect(heardBy(name)).toHaveLength(1);
  });

  it('runtime that changes its card, and then fails', async ({ expect }) => {
    const card = (await (
      await fetch(new URL('/.well-known/agent-card.json', agent.url))
    ).json()) as any;
    const runtime = await listen((_, response) => response.end(JSON.stringify(card)));
    const { name, hears } = await team(runtime.url);
    await gateway.api(`/v1/agents/${name}/refresh`, { endpoint: runtime.url });
    card.description = 'It does something else now.';
    await hears('card.changed', { url: page(`/agents/${name}`) });

    await runtime.stop();
    await send(await gateway.connect(name), 'hello');
    await eventually(() => heardBy(name).map(({ type }) => type)).toContain('runtime.failing');
    expect(heardBy(name).at(-1).data.reason).toBe('runtime_unreachable');
  });
});

it('is set, tested and shown by the command, which keeps its URL to itself', async () => {
  const { secret } = await gateway.json(
    'channel',
    'set',
    'Ops',
    '--url',
    `${receiver.url}/ops-token`,
    '--event',
    'Ledger.Alarm',
  );
  expect(await gateway.json('channel', 'test', 'ops')).toMatchObject({ status: 'healthy' });
  expect(heardBy('ops-token', secret)).toMatchObject([{ type: 'channel.test' }]);
  const shown = [await gateway.api('/v1/channels'), await gateway.records({ kind: 'admin' })];
  for (const hidden of ['ops-token', secret]) expect(JSON.stringify(shown)).not.toContain(hidden);
});

it('shows its failure, and after a crash sends a storm as one message with a count', async () => {
  const { name } = await team(agent.url, { events: ['call.notified'] });
  const pairing = await gateway.connect(name, {
    obligations: [{ type: 'notify_principal', params: {} }],
  });
  refusing.add(name);
  await send(pairing, 'first');
  const shown = () => gateway.api(`/v1/channels/${name}`);
  await eventually(shown).toMatchObject({
    status: 'failing',
    failure: `${receiver.url} answered 503.`,
  });
  await Promise.all(Array.from({ length: 30 }, () => send(pairing, 'more')));
  expect((await shown()).waiting).toBe(31);
  expect((await gateway.run('doctor')).stdout).toContain(`The channel ${name} is failing.`);

  await gateway.restart('SIGKILL');
  refusing.delete(name);
  await eventually(() => heardBy(name).map(({ data }) => data.count), { timeout: 40_000 }).toEqual([
    1, 30,
  ]);
  const ids = posts.filter(({ path }) => path === name).map(({ headers }) => headers['webhook-id']);
  expect(new Set(ids).size).toBe(2);
  await eventually(shown).toMatchObject({ status: 'healthy', waiting: 0 });

  const { tables } = await gateway.api('/v1/services/policy/rebuild', { check: true });
  expect(tables.filter(({ missing, unexpected }) => missing + unexpected > 0)).toEqual([]);
});

it('says that the ledger is behind', async () => {
  await setChannel('alarms', { events: ['ledger.alarm'] });
  const session = await gateway.session();
  await session.query('begin; select from ledger.tree for update');
  await setChannel('unsealed', { events: ['card.changed'] });
  await eventually(() => heardBy('alarms').at(0)).toMatchObject({ data: { status: 'behind' } });
  await session.end();
});
