import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SendMessageRequest } from '@a2a-js/sdk';
import { verifyStatement } from '@handfast/sdk';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { adminOf } from '../support/admin.ts';
import { clientOf } from '../support/clients.ts';
import { run } from '../support/command.ts';
import { eventually } from '../support/eventually.ts';
import { exportOf } from '../support/evidence.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import {
  getTask,
  messageOf,
  post,
  requestOf,
  rpc,
  send,
  stateOf,
  type Target,
} from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { startIssuer } from '../workloads/issuer.ts';
import { teamsOn } from './teams.ts';

let gateway: Gateway;
let agent: SdkAgent;
beforeAll(async () => {
  const env = { HANDFAST_TRUSTED_PROXIES: 'loopback' };
  [gateway, agent] = await Promise.all([startGateway({ env }), startSdkAgent()]);
});
afterAll(() => Promise.all([gateway.stop(), agent.stop()]));

const observe = ({ name }: any, more: object = {}) =>
  gateway.api(`/v1/agents/${name}/observe`, { seconds: 600, ...more });

async function scene(options?: object) {
  const teams = teamsOn(gateway, agent.url);
  const [billing, desk] = await Promise.all([teams.callee(), teams.caller()]);
  await observe(billing, options);
  return { ...teams, billing, desk, nobody: { baseUrl: billing.baseUrl } };
}

async function taskOf(target: Target, message: object, headers: object = {}) {
  const request = requestOf('SendMessage', { message });
  return (await post(target, request, { 'a2a-version': '1.0', ...headers })).result.task;
}

/** `COMPLETED`, or why it was refused. */
async function outcomeOf(target: Target, text = 'hi', headers?: object): Promise<string> {
  const task = await taskOf(target, messageOf(text), headers);
  return task.metadata?.reason ?? stateOf(task);
}

const received = (text: string) =>
  agent.requests.findLast(({ body }) => body.params?.message?.parts[0].text === text)!;

const SECRETS = 'forbid (principal, action, resource) when { context.call.text like "*secret*" };';

describe.concurrent('an observed agent', () => {
  it('is given calls that lack a credential or a connection, marked as such', async () => {
    const { billing, desk, nobody } = await scene();
    const client = await clientOf(nobody);
    await client.sendMessage(SendMessageRequest.fromJSON({ message: messageOf('from nobody') }));
    const streamed = client.sendMessageStream(
      SendMessageRequest.fromJSON({ message: messageOf('streamed') }),
    );
    for await (const event of streamed) expect(event.payload).toBeDefined();
    expect(await outcomeOf({ ...nobody, bearer: 'its-old-key' }, 'with an old key')).toBe(
      'COMPLETED',
    );
    expect(received('with an old key').headers.authorization).toBeUndefined();
    expect(await outcomeOf(desk.at(billing))).toBe('COMPLETED');
    expect(await outcomeOf(desk.via(billing.name), 'from the desk')).toBe('COMPLETED');
    expect(await desk.canCall(billing)).toMatchObject({
      allowed: false,
      explanation: expect.stringContaining('is observed until'),
    });

    const { items } = await gateway.json('audit', 'list', '--observed', '--agent', billing.name);
    expect(items.reverse().map(({ decision, observed }) => [decision, observed.reason])).toEqual(
      ['token_missing', 'token_missing', 'token_malformed', 'not_connected', 'not_connected'].map(
        (reason) => ['allow', reason],
      ),
    );
    const source = `forbid (principal, action, resource) when {
      principal.owner_did == "${billing.owner.did}" && principal.owner == "" };`;
    expect(await gateway.api('/v1/policies/diff', { source, agent: billing.name })).toMatchObject({
      unchanged: 2,
      changes: [{ caller: 'anonymous', calls: 3, becomes: { reason: 'guardrail_denied' } }],
    });

    const check = (text: string, acceptObserved?: boolean) =>
      verifyStatement(received(text).headers as any, {
        gateway: gateway.publicUrl,
        agent: billing.did,
        acceptObserved,
      });
    expect(await check('from nobody')).toEqual({ ok: false, reason: 'observed' });
    expect(await check('from nobody', true)).toMatchObject({ caller: 'anonymous', observed: true });
    expect(await check('from the desk', true)).toMatchObject({ caller: desk.did, observed: true });
  });

  it("takes a workload's token from unknown, through observed, to agreed", async ({
    onTestFinished,
  }) => {
    const [{ billing, desk, nobody, agree }, provider] = await Promise.all([
      scene(),
      startIssuer(),
    ]);
    onTestFinished(() => provider.stop());
    const workload = { ...nobody, bearer: await provider.tokenOf('desk', 'handfast') };
    const atPeers = { ...desk.via(billing.name), bearer: workload.bearer };
    expect(await outcomeOf(workload)).toBe('COMPLETED');
    await gateway.api('/v1/issuers/corp', { issuer: provider.url, audience: 'handfast' });
    expect(await outcomeOf(workload)).toBe('identity_unknown');
    await gateway.api(`/v1/agents/${desk.name}/identities`, { issuer: 'corp', subject: 'desk' });
    expect([await outcomeOf(workload), await outcomeOf(atPeers)]).toEqual([
      'COMPLETED',
      'COMPLETED',
    ]);
    await agree();
    expect([await outcomeOf(atPeers), await outcomeOf(workload)]).toEqual([
      'COMPLETED',
      'COMPLETED',
    ]);

    const allowed = await gateway.records({ agent: billing.name, decision: 'allow' });
    expect(allowed.map(({ observed, data }) => [observed?.reason, data.caller])).toEqual([
      ['workload_token_invalid', null],
      ['not_connected', desk.did],
      ['not_connected', desk.did],
      [undefined, desk.did],
      [undefined, desk.did],
    ]);
  });

  it('waives nothing else', async () => {
    const { billing, desk, nobody } = await scene();
    await gateway.api(`/v1/guardrails/${billing.name}`, { source: SECRETS, agent: billing.name });
    expect(await outcomeOf(nobody, 'a secret')).toBe('guardrail_denied');
    expect(await outcomeOf(desk.at(billing), 'a secret')).toBe('guardrail_denied');

    const policy = 'permit (principal, action, resource) when { false };';
    const { invitation } = await gateway.api('/v1/connections', {
      agent: billing.name,
      peer: desk.name,
      policy,
    });
    const { connectionId, bearer } = await gateway.api('/v1/invitations/accept', { invitation });
    expect(await outcomeOf(desk.at(billing))).toBe('policy_denied');
    await gateway.api(`/v1/connections/${connectionId}/revoke`, {});
    expect(await outcomeOf(desk.at(billing))).toBe('connection_revoked');
    expect(await outcomeOf({ ...nobody, bearer })).toBe('connection_revoked');
    await gateway.api(`/v1/api-keys/${desk.keyId}/revoke`, {});
    expect(await outcomeOf(desk.at(billing))).toBe('key_invalid');
    await gateway.api(`/v1/registry/agents/${billing.name}/suspend`, {});
    expect(await outcomeOf(nobody)).toBe('authority_denied');
  });

  it('takes calls with no credential only from the addresses named, and only so many', async () => {
    const { billing, desk, nobody } = await scene({ from: ['10.0.0.0/8'] });
    expect(await outcomeOf(nobody)).toBe('token_missing');
    const through = (hops: string) => outcomeOf(nobody, 'hi', { 'x-forwarded-for': hops });
    expect(await through('10.0.0.7')).toBe('COMPLETED');
    expect(await outcomeOf(desk.at(billing))).toBe('COMPLETED');

    await observe(billing, { perMinute: 2 });
    // A partner, one that claims a private address, and a proxy that is not named.
    for (const hops of ['203.0.113.9', '10.0.0.7, 203.0.113.9', '10.0.0.7, 10.0.0.8'])
      expect(await through(hops)).toBe('token_missing');
    expect(await outcomeOf(nobody, 'hi', { via: '1.1 proxy' })).toBe('token_missing');
    const outcomes = await Promise.all([1, 2, 3].map(() => outcomeOf(nobody)));
    expect(outcomes.sort()).toEqual(['COMPLETED', 'COMPLETED', 'rate_limited']);
    expect(await through('10.0.0.9')).toBe('COMPLETED');
    await expect(observe(billing, { from: ['10.0.0.0/33'] })).rejects.toThrow('is not an address');
  });

  it("lists a known caller's tasks as its own, even once observing has ended", async () => {
    const { billing, desk, nobody, support, caller } = await scene();
    const other = await caller({ owner: `other-${support}` });
    const [{ id }] = await Promise.all(
      [desk.at(billing), other.at(billing), nobody].map((target) => send(target, 'hi')),
    );
    const { key } = await gateway.api('/v1/api-keys', { role: 'owner', owner: support });
    await gateway.api(`/v1/agents/${billing.name}/enforce`, {});
    expect((await gateway.api(`/v1/tasks?party=${desk.name}`)).items).toMatchObject([{ id }]);
    expect((await adminOf(gateway.adminUrl, key).api('/v1/tasks')).items).toMatchObject([{ id }]);
  });

  it('keeps callers with no credential apart, by ids that cannot be guessed', async () => {
    const { billing, desk, nobody } = await scene();
    const asked = await send(nobody, 'ask');
    const answered = await taskOf(nobody, messageOf('this one', { taskId: asked.id }));
    expect([answered.id, stateOf(await getTask(nobody, asked.id))]).toEqual([
      asked.id,
      'COMPLETED',
    ]);
    expect((await rpc(nobody, 'ListTasks', {})).error.message).toContain('cannot list');
    const known = await send(desk.at(billing), 'mine');
    expect(await getTask(nobody, known.id)).toBeUndefined();
    expect((await rpc(desk.at(billing), 'ListTasks', {})).result.totalSize).toBe(1);

    const contextsOf = async (contextId: string) => {
      const message = messageOf(randomUUID(), { contextId });
      const tasks = [await taskOf(nobody, message), await taskOf(nobody, message)];
      expect(tasks[0].id).not.toBe(tasks[1].id);
      const seen = agent.messages().filter(({ messageId }) => messageId === message.messageId);
      return { given: tasks.map((task) => task.contextId), seen: seen.map((one) => one.contextId) };
    };
    const [guessable, own] = [await contextsOf('default'), randomUUID()];
    expect(new Set([...guessable.given, 'default']).size).toBe(3);
    expect(guessable.seen).toEqual([undefined, undefined]);
    expect(await contextsOf(own)).toEqual({ given: [own, own], seen: [own, own] });
  });

  it('is enforced again when told, or when its time is up', async () => {
    const { billing, nobody } = await scene();
    const task = await send(nobody, 'hold observed', { returnImmediately: true });
    await eventually(() => agent.isHolding('hold observed')).toBe(true);
    await gateway.json('agent', 'observe', billing.name, '--off');
    expect(await outcomeOf(nobody)).toBe('token_missing');
    await eventually(async () => (await gateway.api(`/v1/tasks/${task.id}`)).state).toMatch(
      /CANCELED/i,
    );

    const { until } = await gateway.json('agent', 'observe', billing.name, '--for', '1s');
    await eventually(Date.now).toBeGreaterThan(Date.parse(until));
    expect(await outcomeOf(nobody)).toBe('token_missing');
    const records = await gateway.records({ agent: billing.name, kind: 'admin' });
    expect(records.map(({ type }) => type).filter((type) => type.startsWith('Observing'))).toEqual([
      'ObservingStarted',
      'ObservingEnded',
      'ObservingStarted',
    ]);
  });

  it('has its rules written from its traffic', async () => {
    const { billing, desk, nobody, caller, finance, support } = await scene();
    await Promise.all([
      outcomeOf(desk.at(billing)),
      outcomeOf(nobody, 'hi', { 'user-agent': 'cron/1' }),
    ]);
    const { key } = await gateway.api('/v1/api-keys', { role: 'owner', owner: finance });
    const env = { HANDFAST_URL: gateway.adminUrl, HANDFAST_TOKEN: key };
    const suggest = () => adminOf(gateway.adminUrl, key).api('/v1/suggested-agreements');
    const { agreements, unidentified } = await suggest();
    // Only an admin learns that desk is the whole of its team.
    const forAdmin = await gateway.api(`/v1/suggested-agreements?agent=${billing.name}`);
    expect(forAdmin.agreements[0].peers).toEqual({ owner: support });
    const idle = await caller();
    expect((await suggest()).agreements).toEqual(agreements);
    const { callers } = await adminOf(gateway.adminUrl, key).api('/v1/agreements/trial/preview', {
      terms: { agents: { owner: finance }, peers: { owner: support } },
    });
    expect(callers.after).toEqual({ count: 1, names: [desk.name] });
    expect(agreements).toMatchObject([
      { agents: { owner: finance }, peers: { owner: support, names: [desk.name] } },
    ]);
    expect(unidentified).toMatchObject([{ source: '127.0.0.1', calls: 1, userAgents: ['cron/1'] }]);

    const file = join(gateway.data, 'suggested.yaml');
    const guardrail = { name: billing.name, agent: billing.name, policy: SECRETS, observe: true };
    const { stdout } = await run(['agreement', 'suggest'], { env });
    await writeFile(file, `${stdout}guardrails: [${JSON.stringify(guardrail)}]\n`);
    await gateway.json('apply', '-f', file);
    await gateway.api(`/v1/agents/${billing.name}/enforce`, {});
    expect(await outcomeOf(desk.at(billing), 'a secret')).toBe('COMPLETED');
    expect(await gateway.records({ agent: billing.name, observed: 'true' })).toContainEqual(
      expect.objectContaining({
        observed: expect.objectContaining({ reason: 'guardrail_denied' }),
      }),
    );
    expect(await outcomeOf(idle.at(billing))).toBe('not_connected');
    expect((await suggest()).agreements).toEqual([]);
  });
});

it('runs an observed guardrail on live calls, and denies nothing until it is set again', async () => {
  const paired = await gateway.pair(agent.url);
  const file = join(gateway.data, 'secrets.cedar');
  await writeFile(file, SECRETS);
  await gateway.json('guardrail', 'set', 'trial', file, '--agent', paired.callee, '--observe');
  expect([await outcomeOf(paired), await outcomeOf(paired, 'a secret')]).toEqual([
    'COMPLETED',
    'COMPLETED',
  ]);
  const records = await gateway.records({ agent: paired.callee, observed: 'true' });
  expect(records).toMatchObject([
    { observed: { reason: 'guardrail_denied', rules: ['trial@1/policy0'] } },
  ]);
  expect((await gateway.run('audit', 'explain', records[0].id)).stdout).toContain('*secret*');

  await gateway.api('/v1/guardrails/trial', { source: SECRETS });
  expect(await outcomeOf(paired, 'a secret')).toBe('guardrail_denied');
});

it('shows what is observed, and replays and rebuilds all of it', async () => {
  const { items } = await gateway.api('/v1/observed-agents');
  const [doctor, metrics] = await Promise.all([
    gateway.run('doctor'),
    fetch(`${gateway.adminUrl}/metrics`).then((response) => response.text()),
  ]);
  expect(doctor.stdout).toContain(`${items[0].agent} is observed until`);
  expect(metrics).toContain(`\nhandfast_observed_agents ${items.length}\n`);
  expect(metrics).toMatch(/handfast_observed_calls_total\{reason="not_connected"\} \d/);

  const exported = await exportOf(gateway);
  const { status, decisions, reproduced } = await exported.replay();
  expect([status, reproduced]).toEqual([0, decisions]);
  expect(decisions).toBeGreaterThan(20);
  expect((await gateway.run('rebuild', '--check')).status).toBe(0);
});
