import { text as readAll } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type ScriptedAgent, startScriptedAgent } from '../a2a/scripted-agent.ts';
import { lastStateOf, openStream } from '../a2a/sse.ts';
import { adminOf, uniqueName } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import { expiringSoon } from '../support/expiry.ts';
import { listen } from '../support/listener.ts';
import { getTask, messageOf, rpc, send, stateOf } from '../support/rpc.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { act, fateOf, outboundOf, show, startWork } from './scenes.ts';

let gateway: SharedGateway;
let agent: ScriptedAgent;
let receiver;
const pushes: string[] = [];

beforeAll(async () => {
  [gateway, agent, receiver] = await Promise.all([
    sharedGateway(),
    startScriptedAgent(),
    listen(async (request, response) => {
      pushes.push(`${request.url} ${await readAll(request)}`);
      response.end();
    }),
  ]);
});
afterAll(() => Promise.all([agent.stop(), receiver.stop()]));

async function renew(old: any, grant: object = {}) {
  const offer = { agent: old.callee, peer: old.caller, replaces: old.connectionId, ...grant };
  const { invitation } = await gateway.api('/v1/connections', offer);
  const { connectionId, bearer } = await gateway.api('/v1/invitations/accept', { invitation });
  return { ...old, connectionId, bearer };
}

const pushTo = (path: string) => ({ taskPushNotificationConfig: { url: receiver.url + path } });
const pushedTo = (path: string) => pushes.filter((push) => push.startsWith(`${path} `)).join();
const NOTHING = {
  policy: 'permit (principal, action, resource) when { context.call.text == "no" };',
};

describe.concurrent('a renewal', () => {
  it('lets a running turn finish for whoever waits, and decides the next under its terms', async () => {
    const old = await gateway.pair(agent.url);
    const { text, message, waiting, finish } = await startWork(agent, old, pushTo('/renewed'));
    const [{ id }] = (await rpc(old, 'ListTasks', {})).result.tasks;
    const stream = await openStream(old, 'SubscribeToTask', { id });
    const renewed = await renew(await renew(old), { afresh: true, ...NOTHING });
    expect([await fateOf(old), await fateOf(renewed)]).toEqual([
      'connection_revoked',
      'policy_denied',
    ]);
    expect((await rpc(old, 'GetTask', { id })).status).toBe(401);

    finish();
    expect(stateOf((await waiting).result.task)).toBe('COMPLETED');
    expect(lastStateOf(await stream.read())).toBe('COMPLETED');
    await eventually(() => pushedTo('/renewed')).toContain('TASK_STATE_COMPLETED');
    expect((await rpc(renewed, 'SendMessage', { message })).result.task.id).toBe(id);
    expect(agent.timesReceived(text)).toBe(1);
  });

  it('keeps questions, contexts and counters, for its own line alone', async () => {
    const obligations = [{ type: 'rate_limit', params: { max: 3, window: 'hour' } }];
    const old = await gateway.pair(agent.url, { obligations });
    const { id, contextId } = await send(old, 'ask');
    const renewed = await renew(old);
    const answer = await rpc(renewed, 'SendMessage', {
      message: messageOf('mirror', { taskId: id }),
    });
    expect(answer.result.task).toMatchObject({
      id,
      status: { state: 'TASK_STATE_COMPLETED' },
      metadata: { connection_id: renewed.connectionId },
    });
    await rpc(renewed, 'SendMessage', { message: messageOf('mirror', { contextId }) });
    expect((await rpc(renewed, 'ListTasks', { contextId })).result.totalSize).toBe(2);
    expect(await fateOf(renewed)).toBe('rate_limited');
    const { quotas } = await gateway.api(`/v1/connections/${renewed.connectionId}/usage`);
    expect(quotas).toMatchObject([{ used: 3 }]);

    const apart = await renew({ ...old, connectionId: undefined });
    expect((await rpc(apart, 'GetTask', { id })).error.code).toBe(-32001);
  });

  it("gives the agent the conversation's id as it had it", async () => {
    const old = await gateway.pair(agent.url);
    const say = async (target, contextId) => {
      const text = uniqueName('mirror context');
      const { result } = await rpc(target, 'SendMessage', {
        message: messageOf(text, { contextId }),
      });
      return { ours: result.task.contextId, theirs: agent.contextOf(text) };
    };
    const before = [await say(old, undefined), await say(old, uniqueName('chosen'))];
    const renewed = await renew(old);
    expect(await Promise.all(before.map(({ ours }) => say(renewed, ours)))).toEqual(before);
  });

  it('keeps a held call, which is delivered once it is approved', async () => {
    const obligations = [{ type: 'require_principal_confirmation', params: {} }];
    const old = await gateway.pair(agent.url, { obligations });
    const { id } = await send(old, 'mirror');
    const renewed = await renew(old);
    const { items } = await gateway.api(`/v1/approvals?connection=${renewed.connectionId}`);
    await gateway.api(`/v1/approvals/${items[0].id}/approve`, {});
    await eventually(async () => stateOf(await getTask(renewed, id))).toBe('COMPLETED');
  });

  it('honours the old bearer in an overlap, under the new terms, until any of the line is revoked', async () => {
    const old = await gateway.pair(agent.url);
    const { waiting } = await startWork(agent, old);
    const flags = [
      '--overlap',
      '1h',
      '--obligation',
      '{"type":"rate_limit","params":{"max":1,"window":"hour"}}',
    ];
    const { invitation } = await gateway.json('pair', 'renew', old.connectionId, ...flags);
    const renewed = { ...old, ...(await gateway.api('/v1/invitations/accept', { invitation })) };
    const { metadata } = await send(old, 'mirror');
    expect(
      (await gateway.api(`/v1/audit/decisions/${metadata.record_id}`)).inputs.token,
    ).toMatchObject({ via: old.connectionId });
    expect([metadata.connection_id, await fateOf(renewed)]).toEqual([
      renewed.connectionId,
      'rate_limited',
    ]);

    await act(gateway, old.connectionId, 'revoke');
    for (const target of [old, renewed]) expect(await fateOf(target)).toBe('connection_revoked');
    const { reason, task_id: ongoing } = (await waiting).result.task.metadata;
    expect([reason, ongoing]).toEqual(['connection_revoked', undefined]);
    const tasks = () => gateway.api(`/v1/tasks?connection=${old.connectionId}`);
    await eventually(tasks).toMatchObject({ items: [{ state: 'TASK_STATE_CANCELED' }] });
  });

  it('keeps the work on a peer that knows no ARP', async () => {
    const { name } = await gateway.api('/v1/agents', { name: uniqueName('caller') });
    const add = (terms = {}) => gateway.api('/v1/peers', { agent: name, url: agent.url, ...terms });
    const { connectionId } = await add();
    const outbound = await outboundOf(gateway, name, connectionId);
    const { waiting, finish } = await startWork(agent, outbound);
    await add({ purpose: 'Something else' });
    expect((await show(gateway, connectionId)).replacedBy).not.toBeNull();
    expect(await fateOf(outbound)).toBe('COMPLETED');
    finish();
    expect(stateOf((await waiting).result.task)).toBe('COMPLETED');
  });

  it('ends an overlap on time, and carries a legal hold', async () => {
    const old = await gateway.pair(agent.url);
    const renewed = await renew(old, { overlapSeconds: 1 });
    await eventually(() => fateOf(old)).toBe('connection_revoked');
    expect(await fateOf(renewed)).toBe('COMPLETED');
    const hold = await gateway.api('/v1/legal-holds', {
      connection: old.connectionId,
      reason: 'A case',
    });
    const erasure = await gateway.request('/v1/erasures', { connection: renewed.connectionId });
    await gateway.api(`/v1/legal-holds/${hold.id}/release`, {});
    expect(JSON.stringify(erasure.body)).toContain('A legal hold covers');
  });
});

describe.concurrent('a rotation', () => {
  it("keeps the work, and ends every earlier bearer's waits, streams and pushes", async () => {
    const first = await gateway.pair(agent.url);
    const old = await renew(first, { overlapSeconds: 3_600 });
    const { text, waiting, finish } = await startWork(agent, first, pushTo('/thief'));
    const [{ id }] = (await rpc(old, 'ListTasks', {})).result.tasks;
    const stream = await openStream(old, 'SubscribeToTask', { id });
    const byKey = await startWork(agent, await outboundOf(gateway, old.caller, old.callee));

    const { policies, expires } = await show(gateway, old.connectionId);
    const rotated = await gateway.json('connection', 'rotate', old.connectionId);
    expect(rotated).toMatchObject({
      policies,
      expires,
      line: first.connectionId,
      status: 'active',
    });
    for (const target of [first, old]) expect(await fateOf(target)).toBe('connection_revoked');
    expect((await waiting).result.task.metadata).toMatchObject({
      reason: 'connection_revoked',
      task_id: id,
    });
    expect((await stream.read()).at(-1).error.message).toMatch(/revoked/);

    finish();
    byKey.finish();
    await eventually(async () => stateOf(await getTask({ ...old, ...rotated }, id))).toBe(
      'COMPLETED',
    );
    expect(stateOf((await byKey.waiting).result.task)).toBe('COMPLETED');
    const events = async () =>
      (await gateway.api(`/v1/tasks/${id}`)).events.map(({ data }) => data.reason);
    await eventually(events).toContain('access_ended');
    expect([pushedTo('/thief').includes('COMPLETED'), agent.timesReceived(text)]).toEqual([
      false,
      1,
    ]);
  });

  it("leaves an admin's suspension standing, and shows the callee's owner no bearer", async () => {
    const owner = uniqueName('team');
    const { name } = await gateway.api('/v1/agents', {
      name: uniqueName('agent'),
      upstream: agent.url,
      owner,
    });
    const old = await gateway.connect(name);
    const team = adminOf(
      gateway.adminUrl,
      (await gateway.api('/v1/api-keys', { role: 'owner', owner })).key,
    );
    await act(gateway, old.connectionId, 'suspend');
    const { connectionId, ...rotated } = await act(team, old.connectionId, 'rotation');
    expect(rotated).toMatchObject({ status: 'suspended', bearer: null });
    await expect(act(team, connectionId, 'resume')).rejects.toThrow('only an admin');
    const other = await gateway.connect(
      (await gateway.api('/v1/agents', { name: uniqueName('agent') })).name,
    );
    await expect(act(team, other.connectionId, 'rotation')).rejects.toThrow('not_permitted');

    await act(gateway, old.connectionId, 'resume');
    const { bearer } = await act(gateway, old.connectionId, 'token');
    expect([await fateOf(old), await fateOf({ ...old, bearer })]).toEqual([
      'connection_revoked',
      'COMPLETED',
    ]);
  });
});

it.concurrent('renews by itself, and spares a copied bearer until it expires', async () => {
  const { short, paused, expiry } = await expiringSoon(async (expiresAt) => {
    const first = await gateway.pair(agent.url, { expiresAt });
    return { short: first, paused: await gateway.connect(first.callee, { expiresAt }) };
  });
  await act(gateway, paused.connectionId, 'suspend');
  for (const { connectionId } of [paused, short])
    await act(gateway, connectionId, 'renewal', { renew: 'auto' });
  await eventually(() => fateOf(short)).not.toBe('COMPLETED');
  expect(Date.now()).toBeGreaterThanOrEqual(expiry);

  // Its successor is renewed in turn.
  const next = async (id) => (await show(gateway, id)).replacedBy;
  await eventually(async () => next(await next(short.connectionId))).not.toBeNull();
  const outbound = await outboundOf(gateway, short.caller, short.callee);
  await eventually(() => fateOf(outbound)).toBe('COMPLETED');
  expect(await next(paused.connectionId)).toBeNull();
  expect(await gateway.json('connection', 'renewal', short.connectionId, 'manual')).toMatchObject({
    line: short.connectionId,
    renewsAt: null,
  });
});
