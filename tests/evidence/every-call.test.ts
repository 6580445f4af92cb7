import { afterAll, beforeAll, describe, it } from 'vitest';
import { hostWorker, NOW, postJson } from '../runtimes/support.ts';
import { uniqueName } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import { exportOf } from '../support/evidence.ts';
import { getTask, messageOf, requestOf, rpc, send } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';

let gateway: SharedGateway;
let agent: SdkAgent;
const startedAt = new Date().toISOString();

beforeAll(async () => {
  [gateway, agent] = await Promise.all([sharedGateway(), startSdkAgent()]);
});
afterAll(() => agent.stop());

async function keyedAgent(name?: string) {
  const { did, baseUrl, ...added } = await (name
    ? gateway.api(`/v1/agents/${name}`)
    : gateway.api('/v1/agents', { name: uniqueName('pod') }));
  const { id, key } = await gateway.api('/v1/api-keys', { role: 'agent', agent: added.name });
  return { name: added.name, did, baseUrl, id, key };
}

const WAYS_IN = {
  'a per-peer endpoint': (from, to, bearer) =>
    rpc({ baseUrl: `${from.baseUrl}peers/${to}/`, bearer }, 'SendMessage', {
      message: messageOf('try'),
    }),
  '/v1/calls': (from, to, key) =>
    postJson(`${gateway.adminUrl}/v1/calls`, key, {
      from: from.name,
      to,
      message: messageOf('try'),
    }),
};

describe.for(Object.entries(WAYS_IN))('a call by %s', ([, attempt]) => {
  const denialsOf = async ({ name }) =>
    (await gateway.records({ agent: name, kind: 'decision' })).map(({ actor, data }) => [
      data.reason,
      actor,
      data.caller,
      data.callee,
    ]);
  async function denied() {
    const text = await (await fetch(`${gateway.adminUrl}/metrics`)).text();
    const [, count = 0] =
      /^handfast_decisions_total.*connection_unknown.* (\d+)$/m.exec(text) ?? [];
    return Number(count);
  }

  it('with no connection is a denial, once for each agent that is tried', async ({ expect }) => {
    const [pod, one, other] = await Promise.all([keyedAgent(), keyedAgent(), keyedAgent()]);
    const before = await denied();
    for (const to of [one.name, one.did, other.name, 'made-up', 'conn_made-up'])
      expect((await attempt(pod, to, pod.key)).status).toBeLessThan(500);

    expect(await denialsOf(pod)).toEqual(
      [one, other, pod].map(({ did }) => ['connection_unknown', pod.id, pod.did, did]),
    );
    expect((await denied()) - before).toBe(5);
    const { id } = (await gateway.records({ agent: pod.name, kind: 'decision' })).at(-1);
    expect((await gateway.api(`/v1/audit/decisions/${id}`)).inputs.peer).toBe('made-up');
  });

  it('with a wrong key is a denial, with which a stranger cannot fill the log', async ({
    expect,
  }) => {
    const [pod, thief, peer] = await Promise.all([keyedAgent(), keyedAgent(), keyedAgent()]);
    const guesses = Array.from({ length: 30 }, (_, at) => attempt(pod, `peer-${at}`, `key-${at}`));
    expect(new Set((await Promise.all(guesses)).map(({ status }) => status))).toEqual(
      new Set([401]),
    );
    await attempt(pod, peer.name, thief.key);
    const auditor = await gateway.api('/v1/api-keys', { role: 'auditor' });
    await attempt(pod, peer.name, auditor.key);

    expect(await denialsOf(pod)).toEqual([
      ['proof_invalid', null, null, pod.did],
      ['proof_invalid', thief.id, thief.did, peer.did],
      ['proof_invalid', auditor.id, null, peer.did],
    ]);
  });
});

it('answers 401 to a wrong key, whatever the request names', async ({ expect }) => {
  for (const body of [
    [],
    {},
    { from: '\0', to: '\uD800' },
    { from: 'x'.repeat(9_000), to: 'http://[' },
  ])
    expect((await postJson(`${gateway.adminUrl}/v1/calls`, 'wrong', body)).status).toBe(401);
});

describe.concurrent('reads', () => {
  const readsOn = (connection: string, more = {}) =>
    gateway.records({ connection, kind: 'read', ...more });
  const namedOn = async (connection: string) =>
    Object.fromEntries((await readsOn(connection)).map(({ data }) => [data.method, data.taskIds]));

  it('are recorded in bulk, and listed only when asked for', async ({ expect }) => {
    const pairing = await gateway.pair(agent.url);
    const { connectionId: connection } = pairing;
    const [first, second] = [await send(pairing, 'one'), await send(pairing, 'two')];
    await Promise.all(Array.from({ length: 100 }, () => getTask(pairing, first.id)));
    await rpc(pairing, 'ListTasks', { includeArtifacts: true });

    await eventually(() => namedOn(connection)).toEqual({
      GetTask: [first.id],
      ListTasks: [second.id, first.id],
    });
    expect(await readsOn(connection)).toHaveLength(2);
    expect(await readsOn(connection, { task: second.id })).toMatchObject([
      { actor: null, data: { method: 'ListTasks', count: 1 } },
    ]);
    expect((await gateway.records({ connection })).map(({ kind }) => kind)).not.toContain('read');
  });

  it('are all the ways to a task that make no decision, and name the key', async ({ expect }) => {
    const { connectionId, caller, callee } = await hostWorker(gateway);
    const pod = await keyedAgent(caller);
    const target = { baseUrl: `${pod.baseUrl}peers/${callee}/`, bearer: pod.key };
    const params = { message: messageOf('again'), configuration: NOW };
    const { id } = (await rpc(target, 'SendMessage', params)).result.task;
    await rpc(target, 'SendMessage', params);
    await rpc(target, 'ListTaskPushNotificationConfigs', { taskId: id });
    const stream = await fetch(`${target.baseUrl}a2a`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${pod.key}`,
        'a2a-version': '1.0',
        'content-type': 'application/json',
      },
      body: JSON.stringify(requestOf('SubscribeToTask', { id })),
    });
    await rpc(target, 'CancelTask', { id });
    await stream.text();

    await eventually(() => namedOn(connectionId)).toEqual({
      SendMessage: [id],
      ListTaskPushNotificationConfigs: [id],
      SubscribeToTask: [id],
      CancelTask: [id],
    });
    expect(new Set((await readsOn(connectionId)).map(({ actor }) => actor))).toEqual(
      new Set([pod.id]),
    );
  });
});

it('exports denials and reads that verify and replay', async ({ expect }) => {
  const { text, replay } = await exportOf(gateway, '--from', startedAt);
  expect(await text()).toMatch(/"reason":"connection_unknown"[^]*"kind":"read"/);
  expect(await replay()).toMatchObject({ valid: true, differing: 0 });
});
