import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startReceiver } from '../a2a/receiver.ts';
import { type ScriptedAgent, startScriptedAgent } from '../a2a/scripted-agent.ts';
import { openStream } from '../a2a/sse.ts';
import { adminOf, uniqueName } from '../support/admin.ts';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { eventually } from '../support/eventually.ts';
import { exportOf } from '../support/evidence.ts';
import { getTask, messageOf, rpc, send, stateOf } from '../support/rpc.ts';

let site: Deployment;
let agent: ScriptedAgent;

beforeAll(async () => {
  [site, agent] = await Promise.all([
    startDeployment({ HANDFAST_APPROVAL_TIMEOUT: '12s' }),
    startScriptedAgent(),
  ]);
  await site.serve(['all']);
  await Promise.all([site.serve(['policy']), site.ready()]);
});
afterAll(() => Promise.all([site.stop(), agent.stop()]));

const under = (type, params = {}) => site.pair(agent.url, { obligations: [{ type, params }] });
const outcomeOf = (task) => task.metadata.reason ?? stateOf(task);
async function sendData(pairing, data, text = 'mirror it') {
  const message = messageOf('', { parts: [{ text }, { data }] });
  return (await rpc(pairing, 'SendMessage', { message })).result.task;
}

it('delivers exactly 50 of 200 calls at once, on two policy replicas', async () => {
  const pairing = await under('rate_limit', { max: 50, window: 'hour' });
  const tasks = await Promise.all(Array.from({ length: 200 }, () => send(pairing, 'mirror rush')));
  const count = (outcome) => tasks.filter((task) => outcomeOf(task) === outcome).length;
  expect([agent.timesReceived('mirror rush'), count('COMPLETED'), count('rate_limited')]).toEqual([
    50, 50, 150,
  ]);
  expect((await site.api(`/v1/connections/${pairing.connectionId}/usage`)).quotas).toMatchObject([
    { used: 50, max: 50 },
  ]);
});

describe.concurrent('the gateway', () => {
  it('counts spend itself', async () => {
    const pairing = await under('spend_cap_window', { max_usd: 100, window_seconds: 3600 });
    const tasks = await Promise.all(
      [30, 30, 30, 30, 30].map((amount) => sendData(pairing, { amount })),
    );
    expect(tasks.filter((task) => stateOf(task) === 'COMPLETED')).toHaveLength(3);
    const outcomes = [];
    for (const amount of [-50, '5x', 10.01, 10])
      outcomes.push(outcomeOf(await sendData(pairing, { amount })));
    expect(outcomes).toEqual([
      'amount_invalid',
      'amount_invalid',
      'spend_cap_exceeded',
      'COMPLETED',
    ]);
  });

  it('keeps to a time window', async () => {
    const hours = (from, to) => {
      const hour = new Date().getUTCHours();
      return under('time_window', {
        start_hour: (hour + from) % 24,
        end_hour: (hour + to) % 24 || 24,
      });
    };
    expect(outcomeOf(await send(await hours(0, 2), 'mirror'))).toBe('COMPLETED');
    expect(outcomeOf(await send(await hours(2, 4), 'mirror'))).toBe('outside_time_window');
  });

  it('redacts a match that spans chunks, in the stream, the push and the stored task', async () => {
    const [pairing, receiver] = [
      await under('redact_regex', { pattern: 'etwot' }),
      await startReceiver(),
    ];
    const configuration = { taskPushNotificationConfig: { url: receiver.url } };
    const stream = await openStream(pairing, 'SendStreamingMessage', {
      message: messageOf('chunks'),
      configuration,
    });
    const events = await stream.read();
    await eventually(() => JSON.stringify(receiver.posts)).toContain('COMPLETED');
    await receiver.stop();
    const stored = await getTask(pairing, events[0].result.task.id);
    for (const seen of [events, receiver.posts, stored].map((value) => JSON.stringify(value))) {
      expect(seen).toContain('on[redacted]hree');
      expect(seen).not.toContain('two');
    }
  });

  it.each(["{'ssn': '123'}", 'ssn: 123', 'Row(ssn=123)'])(
    'withholds %s, in which it cannot remove a field',
    async (text) => {
      const task = await send(await under('redact_fields', { fields: ['ssn'] }), `mirror ${text}`);
      expect(task.artifacts[0].parts).toMatchObject([{ metadata: { _withheld: true } }]);
    },
  );

  it('marks a reply, and tells the owner', async () => {
    const obligations = ['insert_watermark', 'no_downstream_share', 'notify_principal'].map(
      (type) => ({ type, params: {} }),
    );
    const pairing = await site.pair(agent.url, { obligations });
    const task = await sendData(pairing, { total: 1 });
    expect(task.artifacts[0].parts[1].data).toMatchObject({
      total: 1,
      _no_downstream_share: true,
      _watermark: expect.anything(),
    });
    expect(
      (await site.api(`/v1/notifications?connection=${pairing.connectionId}`)).items,
    ).toMatchObject([{ taskId: task.id }]);
  });

  it('leaves to the runtime only what it is declared to honour, and records who enforced what', async () => {
    const { name } = await site.api('/v1/agents', {
      name: uniqueName('agent'),
      upstream: agent.url,
      obligations: ['summarize_only'],
    });
    const pairing = await site.connect(name, {
      obligations: ['summarize_only', 'no_downstream_share'].map((type) => ({ type, params: {} })),
    });
    const { metadata } = await send(pairing, 'mirror');
    expect((await site.api(`/v1/audit/decisions/${metadata.record_id}`)).obligations).toEqual([
      { type: 'no_downstream_share', by: 'gateway' },
      { type: 'summarize_only', by: 'runtime' },
    ]);
    await site.api(`/v1/agents/${name}/refresh`, { obligations: [] });
    expect(outcomeOf(await send(pairing, 'mirror'))).toBe('obligation_unsupported');
  });
});

describe.concurrent('a held call', () => {
  const answer = (verb) => (_, task) =>
    site.api(`/v1/approvals/${task.metadata.record_id}/${verb}`, {});

  it.each([
    ['approved', answer('approve'), 'COMPLETED'],
    ['refused', answer('refuse'), 'REJECTED'],
    ['expired', () => {}, 'REJECTED'],
    ['withdrawn', (pairing, { id }) => rpc(pairing, 'CancelTask', { id }), 'CANCELED'],
  ])('that is %s', async (status, act, state) => {
    const [pairing, text] = [
      await under('require_principal_confirmation'),
      uniqueName('mirror held'),
    ];
    const task = await send(pairing, text);
    expect([stateOf(task), agent.timesReceived(text)]).toEqual(['AUTH_REQUIRED', 0]);
    await act(pairing, task);
    await eventually(async () => stateOf(await getTask(pairing, task.id))).toBe(state);
    await eventually(() => site.api(`/v1/approvals/${task.metadata.record_id}`)).toMatchObject({
      status,
    });
    expect(agent.timesReceived(text)).toBe(Number(status === 'approved'));

    const { owner } = await site.api(`/v1/agents/${pairing.callee}`);
    const { key } = await site.api('/v1/api-keys', { role: 'owner', owner: owner.name });
    const unapproved = status === 'approved' ? {} : { [`approval_${status}`]: 1 };
    await eventually(async () => {
      const { total } = await adminOf(site.adminUrl, key).api('/v1/audit/summary');
      return [total.calls, total.held, total.unapproved];
    }).toEqual([1, 0, unapproved]);
    const query = `connection=${pairing.connectionId}&reason=approval_${status}`;
    const { items } = await site.api(`/v1/audit/records?${query}`);
    expect(items).toHaveLength(Number(status !== 'approved'));
  });

  it('is not delivered by an approval that comes after a revocation', async () => {
    const [pairing, text] = [
      await under('require_principal_confirmation'),
      uniqueName('mirror held'),
    ];
    const task = await send(pairing, text);
    await site.api(`/v1/connections/${pairing.connectionId}/revoke`, {});
    await site.request(`/v1/approvals/${task.metadata.record_id}/approve`, {});
    await eventually(() => site.api(`/v1/tasks/${task.id}`)).toMatchObject({
      state: 'TASK_STATE_CANCELED',
    });
    expect(agent.timesReceived(text)).toBe(0);
  });

  it('lets later ones through while the consent is fresh', async () => {
    const pairing = await under('require_fresh_consent', { max_age_seconds: 600 });
    await answer('approve')(pairing, await send(pairing, 'mirror first'));
    expect(outcomeOf(await send(pairing, 'mirror second'))).toBe('COMPLETED');
  });
});

it('reproduces all those decisions, and its counters, from the log', async () => {
  const { decisions, reproduced } = await (await exportOf(site)).replay();
  expect([reproduced, decisions > 200]).toEqual([decisions, true]);
  expect(await site.run('rebuild', '--check')).toMatchObject({ status: 0 });
});
