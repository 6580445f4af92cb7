import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import type { Pairing } from './support/admin.ts';
import { expiringSoon } from './support/expiry.ts';
import { type SharedGateway, sharedGateway } from './support/shared-gateway.ts';
import { getTask, messageOf, rpc, send, stateOf, type Target, textOf } from './support/rpc.ts';
import { type SdkAgent, startSdkAgent } from './support/sdk-agent.ts';

let gateway: SharedGateway;
let agent: SdkAgent;
let pairing: Pairing;

beforeAll(async () => {
  [gateway, agent] = await Promise.all([sharedGateway(), startSdkAgent()]);
  pairing = await gateway.pair(agent.url);
});
afterAll(() => agent.stop());

const PERMIT_ALL = 'permit (principal, action, resource);';

function altered(bearer: string, change: (token: any) => object) {
  const token = JSON.parse(Buffer.from(bearer, 'base64url').toString());
  return Buffer.from(JSON.stringify({ ...token, ...change(token) })).toString('base64url');
}

async function changed(change: string) {
  const own = await gateway.connect(pairing.callee);
  await gateway.api(`/v1/connections/${own.connectionId}/${change}`, {});
  return own.bearer;
}

async function expired() {
  const { bearer, connectionId } = await expiringSoon((expiresAt) =>
    gateway.connect(pairing.callee, { expiresAt }),
  );
  const show = () => gateway.api(`/v1/connections/${connectionId}`);
  await vi.waitUntil(async () => (await show()).status === 'expired', 20_000);
  return bearer;
}

describe.concurrent('a caller without a working token', () => {
  it.for<[string, string, () => Promise<string | undefined>]>([
    ['none', 'token_missing', async () => undefined],
    ['nonsense', 'token_malformed', async () => 'abc'],
    [
      'wider terms',
      'token_forged',
      async () => altered(pairing.bearer, () => ({ cedar_policies: [PERMIT_ALL] })),
    ],
    [
      "the issuer's signature alone",
      'token_forged',
      async () =>
        altered(pairing.bearer, ({ issuer, sigs }) => ({ sigs: { [issuer]: sigs[issuer] } })),
    ],
    [
      'an unknown connection',
      'connection_unknown',
      async () => altered(pairing.bearer, () => ({ connection_id: 'conn_unknown' })),
    ],
    ["another agent's", 'token_foreign', async () => (await gateway.pair(agent.url)).bearer],
    ['an expired one', 'token_expired', expired],
    ['a revoked one', 'connection_revoked', () => changed('revoke')],
  ])('is told to pair: %s', async ([name, reason, bearerOf]) => {
    const target = { baseUrl: pairing.baseUrl, bearer: await bearerOf() };
    const task = await send(target, `token: ${name}`);

    expect([stateOf(task), task.metadata.reason]).toEqual(['AUTH_REQUIRED', reason]);
    expect(textOf(task)).toContain(task.metadata.pair);
    expect(await (await fetch(task.metadata.pair)).text()).toContain(pairing.callee);
    expect(agent.texts()).not.toContain(`token: ${name}`);
    expect(await gateway.records({ kind: 'decision', agent: pairing.callee })).toContainEqual(
      expect.objectContaining({ id: task.metadata.record_id, decision: 'deny', reason }),
    );
    expect(await rpc(target, 'GetTask', { id: task.id })).toMatchObject({ status: 401 });
  });

  it('is told to wait if its connection is only suspended', async () => {
    const target = { baseUrl: pairing.baseUrl, bearer: await changed('suspend') };
    const task = await send(target, 'token: suspended');

    expect(stateOf(task)).toBe('AUTH_REQUIRED');
    expect(task.metadata).toEqual({
      reason: 'connection_suspended',
      record_id: expect.any(String),
    });
    expect(textOf(task)).toBe(
      'The connection is suspended (connection_suspended). The same bearer will work again once the connection is resumed.',
    );
    expect(agent.texts()).not.toContain('token: suspended');
    expect(await rpc(target, 'GetTask', { id: task.id })).toMatchObject({ status: 401 });
  });

  it("is not told to pair with itself, if it is a hosted agent's key", async () => {
    const { audience, connectionId } = await gateway.api(
      `/v1/connections/${(await gateway.connect(pairing.callee)).connectionId}/revoke`,
      {},
    );
    const { key } = await gateway.api('/v1/api-keys', { role: 'agent', agent: audience });
    const name = audience.split(':').at(-1);
    const baseUrl = `${gateway.publicUrl}/id/${name}/peers/${connectionId}/`;
    const task = await send({ baseUrl, bearer: key }, 'outbound');
    const read = await rpc({ baseUrl, bearer: key }, 'GetTask', { id: task.id });

    expect(task.metadata).toEqual({ reason: 'connection_revoked', record_id: expect.any(String) });
    expect(textOf(task)).toBe('The connection has been revoked (connection_revoked).');
    expect(JSON.stringify(read)).toContain('connection_revoked');
    expect(JSON.stringify(read)).not.toMatch(/pair/i);
  });
});

it('does not let strangers fill the log', async () => {
  const { baseUrl } = await gateway.pair(agent.url);
  const tasks = await Promise.all(Array.from({ length: 100 }, () => send({ baseUrl }, 'knock')));
  expect(new Set(tasks.map(({ metadata }) => metadata.record_id)).size).toBe(1);
});

describe('a policy fails closed', () => {
  const sendData = async (target: Target, data: object) => {
    const { result } = await rpc(target, 'SendMessage', {
      message: messageOf('', { parts: [{ data }] }),
    });
    return result.task.metadata.reason ?? stateOf(result.task);
  };

  it('denies when a forbid cannot be evaluated', async () => {
    const forbid = 'forbid (principal, action, resource) when { context.call.data.amount > 100 };';
    const own = await gateway.connect(pairing.callee, { policy: `${PERMIT_ALL}\n${forbid}` });
    expect(await sendData(own, { amount: 100 })).toBe('COMPLETED');
    expect(await sendData(own, { amount: 101 })).toBe('policy_denied');
    expect(await sendData(own, { amount: '101' })).toBe('policy_error');
    expect(await sendData(own, {})).toBe('policy_error');
    expect(await sendData(own, { amount: 1e19 })).toBe('input_unrepresentable');
  });

  it('grants nothing by a permit that cannot be evaluated', async () => {
    const policy = 'permit (principal, action, resource) when { context.call.data.ok };';
    const own = await gateway.connect(pairing.callee, { policy });
    expect(await sendData(own, { ok: true })).toBe('COMPLETED');
    expect(await sendData(own, {})).toBe('policy_denied');
  });
});

describe('pairing', () => {
  const when = (condition: string) => `permit (principal, action, resource) when { ${condition} };`;

  const BULKY = [{ type: 'notify_principal', params: { note: 'x'.repeat(12_000) } }];

  it.each([
    ['does not parse', { policy: 'permit (principal,\n action resource);' }, /line 2/],
    ['nests too deeply', { policy: when(`${'('.repeat(140)}true${')'.repeat(140)}`) }, /nested/],
    ['chains too far', { policy: when(Array(400).fill('true').join(' || ')) }, /50 levels/],
    [
      'is too large',
      { policy: `// ${'x'.repeat(30_000)}\n${PERMIT_ALL}`, obligations: BULKY },
      /40 KiB/,
    ],
    ['has an unknown obligation', { obligations: [{ type: 'be_nice' }] }, /be_nice/],
    ['has an unknown scope', { scopes: [{ id: 'a2a.chat' }] }, /no scope a2a\.chat/],
    ['has expired', { expiresAt: '2020-01-01T00:00:00Z' }, /past/],
  ])('refuses a grant that %s, and stores nothing', async (_, grant, message) => {
    const stored = () => gateway.api(`/v1/connections?agent=${pairing.callee}`);
    const before = await stored();
    const parties = { agent: pairing.callee, peer: pairing.caller };
    const { status, body } = await gateway.request('/v1/connections', { ...parties, ...grant });

    expect([400, 422]).toContain(status);
    expect(body.error.message).toMatch(message);
    expect(await stored()).toEqual(before);
    expect(stateOf(await send(pairing, 'still served'))).toBe('COMPLETED');
  });

  it('gives an invitation no power until it is accepted, even under one owner', async () => {
    await gateway.api('/v1/agents', { name: 'left', owner: 'one', upstream: agent.url });
    const { baseUrl } = await gateway.api('/v1/agents/left');
    await gateway.api('/v1/agents', { name: 'right', owner: 'one' });
    const { invitation } = await gateway.api('/v1/connections', { agent: 'left', peer: 'right' });
    const homemade = altered(new URL(invitation).hash.slice(1), ({ sigs, issuer, expires_at }) => ({
      expires: expires_at,
      sigs: { [issuer]: sigs[issuer].value },
    }));
    expect(stateOf(await send({ baseUrl, bearer: homemade }, 'early'))).toBe('AUTH_REQUIRED');

    const { bearer } = await gateway.api('/v1/invitations/accept', { invitation });
    expect(stateOf(await send({ baseUrl, bearer }, 'now'))).toBe('COMPLETED');
  });
});

describe('a task belongs to its connection and direction', () => {
  it('looks to anyone else like a task that never existed', async () => {
    const { id } = await send(pairing, 'ask');
    const other = await gateway.connect(pairing.callee);
    const { baseUrl } = await gateway.api(`/v1/agents/${pairing.caller}`);
    const attempts = async (target: Target, taskId: string) =>
      [
        await rpc(target, 'GetTask', { id: taskId }),
        await rpc(target, 'CancelTask', { id: taskId }),
        await rpc(target, 'SendMessage', { message: messageOf('mine now', { taskId }) }),
      ].map(({ status, error }) => ({ status, error }));

    for (const target of [other, { baseUrl, bearer: pairing.bearer }]) {
      const answers = await attempts(target, id);
      expect(answers.map(({ error }) => error.code)).toEqual([-32001, -32001, -32001]);
      expect(answers).toEqual(await attempts(target, crypto.randomUUID()));
    }
    expect(stateOf(await getTask(pairing, id))).toBe('INPUT_REQUIRED');
  });

  it('does not let the callee call back with the same token', async () => {
    const { baseUrl } = await gateway.api(`/v1/agents/${pairing.caller}`);
    const task = await send({ baseUrl, bearer: pairing.bearer }, 'back');
    expect([stateOf(task), task.metadata.reason]).toEqual(['REJECTED', 'direction_not_granted']);
  });

  it("keeps one caller out of another's context at the runtime", async () => {
    const other = await gateway.connect(pairing.callee);
    for (const target of [pairing, other]) {
      await rpc(target, 'SendMessage', { message: messageOf('context', { contextId: 'shared' }) });
    }
    const [first, second] = agent.messages().slice(-2);
    expect(first.contextId).toBe('shared');
    expect(second.contextId).not.toBe('shared');
  });
});

describe('the registry', () => {
  it.each(['callee', 'caller'] as const)('stops calls while the %s is suspended', async (party) => {
    const own = await gateway.pair(agent.url);
    await gateway.api(`/v1/registry/agents/${own[party]}/suspend`, {});
    const task = await send(own, `suspended ${party}`);
    expect([stateOf(task), task.metadata.reason]).toEqual(['REJECTED', 'authority_denied']);
    expect(agent.texts()).not.toContain(`suspended ${party}`);

    await gateway.api(`/v1/registry/agents/${own[party]}/restore`, {});
    expect(stateOf(await send(own, 'restored'))).toBe('COMPLETED');
  });
});
