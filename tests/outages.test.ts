import { existsSync } from 'node:fs';
import { Bus, connectionOptions } from '@handfast/bus';
import { AddAgent } from '@handfast/contracts';
import { pgBouncerMissing, startPgBouncer } from '@handfast/testing/pgbouncer';
import { startProxy } from '@handfast/testing/proxy';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startReceiver } from './a2a/receiver.ts';
import type { Pairing } from './support/admin.ts';
import { run } from './support/command.ts';
import { type Deployment, startDeployment } from './support/deployment.ts';
import { eventually } from './support/eventually.ts';
import { getTask, messageOf, rpc, send, stateOf, textOf } from './support/rpc.ts';
import { type SdkAgent, startSdkAgent } from './support/sdk-agent.ts';

let deployment: Deployment;
let agent: SdkAgent;
let pairing: Pairing;
const apart: Record<string, Awaited<ReturnType<Deployment['serve']>>> = {};

beforeAll(async () => {
  [deployment, agent] = await Promise.all([startDeployment(), startSdkAgent()]);
  [apart.policy, apart.identity, apart.registry, apart.tasks] = await Promise.all([
    ...['policy', 'identity', 'registry', 'tasks'].map((name) => deployment.serve([name])),
    deployment.serve(['ledger', 'ingress']),
  ]);
  pairing = await deployment.pair(agent.url);
});
afterAll(() => Promise.all([deployment.stop(), agent.stop()]));

const attempt = (text: string) => rpc(pairing, 'SendMessage', { message: messageOf(text) });
const RETRYABLE = { status: 503, error: { data: [{ metadata: { retryable: 'true' } }] } };

async function expectRecovery() {
  await deployment.ready();
  await eventually(async () => stateOf((await attempt('back')).result?.task)).toBe('COMPLETED');
}

describe('no record, no call', () => {
  it('delivers nothing while the decision is waiting to be committed', async () => {
    const blocker = await deployment.session();
    await blocker.query('begin; select from policy.log_head for update');
    const sending = send(pairing, 'waiting for its record');
    const waiting = `select from pg_stat_activity
      where application_name = 'handfast-policy' and wait_event_type = 'Lock'`;
    await eventually(() => deployment.sql(waiting)).not.toHaveLength(0);
    // A request that needs no commit passes through the same services meanwhile.
    expect((await rpc(pairing, 'GetTask', { id: 'none' })).error.code).toBe(-32001);
    expect(agent.texts()).not.toContain('waiting for its record');

    await blocker.end();
    expect(stateOf(await sending)).toBe('COMPLETED');
  });

  it('delivers nothing when the decision cannot be committed', async () => {
    await deployment.sql(`
      create function policy.no_space() returns trigger language plpgsql
        as $$ begin raise disk_full; end $$;
      create trigger no_space before insert on policy.events execute function policy.no_space()`);
    const answer = await attempt('never recorded');
    await deployment.sql('drop function policy.no_space cascade');

    expect(answer).toMatchObject(RETRYABLE);
    await expectRecovery();
    expect(agent.texts()).not.toContain('never recorded');
  });
});

it('lists and shows connections without identity, and promises no renewal meanwhile', async () => {
  const path = `/v1/connections/${pairing.connectionId}`;
  await deployment.api(`${path}/renewal`, { renew: 'auto' });
  const holders = async () =>
    (await deployment.api('/v1/connections')).items.map((one) => one.ownKeyHolders);
  expect(await holders()).toEqual([[]]);

  await apart.identity.end('SIGKILL');
  expect(await holders()).toEqual([undefined]);
  expect((await deployment.run('connection', 'show', pairing.connectionId)).stdout).toContain(
    'unless an owner has taken its key',
  );
  apart.identity = await deployment.serve(['identity']);
  await expectRecovery();
});

it('holds back pushes without identity, warns of that once, and then delivers them', async () => {
  let status = 500;
  const receiver = await startReceiver(() => [status]);
  onTestFinished(() => receiver.stop());
  await send(pairing, 'pushed late', { taskPushNotificationConfig: { url: receiver.url } });
  await eventually(() => receiver.posts).not.toEqual([]);

  await apart.identity.end('SIGKILL');
  const warnings = () => {
    const { stdout, stderr } = apart.tasks.output;
    return (stdout + stderr).split('\n').filter((line) => /"job":"push"|A push/.test(line));
  };
  try {
    await eventually(warnings).toEqual([expect.stringContaining('keeps holding back')]);
  } finally {
    status = 200;
    apart.identity = await deployment.serve(['identity']);
  }
  await eventually(() => JSON.stringify(receiver.posts.at(-1))).toContain('TASK_STATE_COMPLETED');
  await expectRecovery();
});

describe('an outage is a retryable error, and never a denial', () => {
  it('of the policy service', async () => {
    await apart.policy.end('SIGKILL');
    expect(await attempt('no policy')).toMatchObject(RETRYABLE);
    expect((await fetch(`${deployment.adminUrl}/readyz`)).status).toBe(503);
    // Identity is asked directly, so that only the list waits for the registry to hear of them.
    const bus = await Bus.connect(connectionOptions(deployment.env.NATS_URL, 'test'));
    onTestFinished(() => bus.close());
    for (const name of ['new-1', 'new-2', 'new-3']) {
      await bus.call(AddAgent, AddAgent.request.parse({ name, actor: 'test' }));
      expect((await deployment.api('/v1/agents')).items).toContainEqual(
        expect.objectContaining({ name, agentId: expect.any(String) }),
      );
    }
    apart.policy = await deployment.serve(['policy']);
    await expectRecovery();
    expect(agent.texts()).not.toContain('no policy');
  });

  it('of the identity service, in which an admin still reads what the others know', async () => {
    const { callee, caller } = pairing;
    // Only identity knows that the runtime honours this.
    await deployment.api('/v1/agents', {
      name: 'stamps',
      upstream: agent.url,
      obligations: ['watermark'],
    });
    await deployment.api('/v1/agreements/stamping', {
      agents: { owner: 'stamps' },
      peers: { owner: caller },
      obligations: [{ type: 'watermark', params: {} }],
    });
    const agreement = await deployment.api('/v1/agreements/stamping');
    const { did } = await deployment.api(`/v1/agents/${caller}`);
    await send(pairing, 'to be counted');
    const byCaller = async () => (await deployment.api('/v1/audit/summary?by=caller')).groups;
    await eventually(byCaller).toMatchObject([{ name: caller }]);

    await apart.identity.end('SIGKILL');
    try {
      const shown = await deployment.run('agreement', 'show', 'stamping', '--json');
      expect(JSON.parse(shown.stdout)).toEqual(agreement);
      expect(await byCaller()).toMatchObject([{ name: did }]);
      const found = await deployment.run('registry', 'search', callee);
      expect(found.stdout).toMatch(new RegExp(`${callee}.*active`));
      // Only identity knows the owners, and can sign the registry's records.
      for (const path of ['/v1/audit/summary?by=owner', `/v1/registry/agents/${callee}`])
        expect((await deployment.request(path)).body.error).toMatchObject({
          code: 'unavailable',
          message: expect.stringContaining('identity'),
        });
    } finally {
      apart.identity = await deployment.serve(['identity']);
    }
    await expectRecovery();
  });

  it('of Postgres, and a reply that arrives meanwhile is kept', async () => {
    const { id } = await send(pairing, 'hold over the outage', { returnImmediately: true });
    await eventually(async () => stateOf(await getTask(pairing, id))).toBe('WORKING');
    await deployment.withoutPostgres(async () => {
      agent.release('hold over the outage');
      expect(await attempt('no database')).toMatchObject(RETRYABLE);
    });
    await expectRecovery();
    expect(agent.texts()).not.toContain('no database');
    await eventually(async () => stateOf(await getTask(pairing, id))).toBe('COMPLETED');
  });

  it('of writes, which readiness and the doctor report, and which ends on the same sessions', async () => {
    const session = await deployment.session();
    onTestFinished(() => session.end());
    await session.query('alter database postgres set default_transaction_read_only = on');
    try {
      await session.query(`select pg_terminate_backend(pid, 5000) from pg_stat_activity
        where application_name like 'handfast-%'`);
      expect(await attempt('no writes')).toMatchObject(RETRYABLE);
      const readiness = await fetch(`${deployment.adminUrl}/readyz`);
      expect(await readiness.json()).toMatchObject({ down: { length: 5 } });
      const env = {
        HANDFAST_URL: deployment.adminUrl,
        HANDFAST_TOKEN: deployment.env.HANDFAST_ADMIN_TOKEN,
      };
      expect((await run(['doctor'], { env })).stdout).toMatch(/fail.*no write to Postgres/);
    } finally {
      await session.query('alter database postgres reset default_transaction_read_only');
    }
    await expectRecovery();
    expect(agent.texts()).not.toContain('no writes');
  });

  it('of NATS, which may come back empty', async () => {
    const before = await send(pairing, 'before the wipe');
    await deployment.withoutNats(async () => {
      expect(await attempt('no bus')).toMatchObject(RETRYABLE);
      expect((await deployment.request('/v1/agents')).body.error.message).toBe(
        'The gateway has lost its connection to NATS.',
      );
    });
    await expectRecovery();

    expect(textOf(await getTask(pairing, before.id))).toBe('echo: before the wipe');
    const decisions = await deployment.records({ kind: 'decision' });
    expect(decisions.map(({ id }) => id)).toContain(before.metadata.record_id);
    expect(decisions.filter(({ decision }) => decision === 'deny')).toEqual([]);
    const { host, username: user, password: pass } = new URL(deployment.env.NATS_URL);
    const nats = await connect({ servers: host, ...(pass ? { user, pass } : { token: user }) });
    const { streams } = await jetstreamManager(nats);
    const [{ position }] = await deployment.sql('select position::int from policy.log_head');
    await eventually(async () => (await streams.info('HANDFAST_POLICY')).state.messages).toBe(
      position,
    );
    await nats.close();
  });
});

describe('the record, while a service is down', () => {
  const list = (query = '') => deployment.api(`/v1/audit/records?partial=true&${query}`);
  const idsOf = ({ items }: any) => items.map(({ id }: any) => id);
  const path = (name: string) => `${deployment.folder}/${name}.jsonl`;
  let task: any;
  let key: string;
  let did: string;

  async function stop(service: string) {
    await deployment.records();
    await apart[service].end('SIGKILL');
    onTestFinished(async () => {
      apart[service] = await deployment.serve([service]);
      await expectRecovery();
      expect(await list()).not.toHaveProperty('incomplete');
    });
  }

  beforeAll(async () => {
    task = await send(pairing, 'before the outage');
    ({ did } = await deployment.api(`/v1/agents/${pairing.callee}`));
    ({ key } = await deployment.api('/v1/audit/key'));
    await deployment.run('audit', 'export', '--out', path('whole'));
  });

  it.each(['identity', 'registry', 'policy', 'tasks'])(
    'is searched without %s if that is asked for, but not exported, archived or erased',
    async (service) => {
      await stop(service);
      const { connectionId, callee } = pairing;
      for (const query of [
        `task=${task.id}`,
        `connection=${connectionId}`,
        ...[callee, did].map((one) => `agent=${encodeURIComponent(one)}`),
      ]) {
        const page = await list(query);
        expect(idsOf(page)).toContain(task.metadata.record_id);
        expect(page.incomplete).toMatchObject({
          down: [service],
          behind: expect.arrayContaining([service]),
        });
      }
      const bySource = await list('source=127.0.0.1');
      const lacksDecisions = service === 'policy';
      expect(idsOf(bySource).includes(task.metadata.record_id)).toBe(!lacksDecisions);
      expect(bySource.incomplete.message.includes('finds no decisions')).toBe(lacksDecisions);

      for (const [route, body] of [
        ['audit/records', undefined],
        ['audit/exports', {}],
        ['audit/archives', { before: new Date().toISOString() }],
        ['erasures', { task: task.id }],
      ] as const)
        expect((await deployment.request(`/v1/${route}`, body)).status).toBe(503);
    },
  );

  it('says on each page of a search by source that it has left decisions out', async () => {
    await Promise.all([getTask(pairing, task.id), rpc(pairing, 'ListTasks', {})]);
    await eventually(async () => (await list('kind=read')).items.length).toBeGreaterThan(1);
    await stop('policy');
    const search = 'source=127.0.0.1&limit=1';
    const first = await list(search);
    const lasting = await deployment.serve(['policy']);
    await eventually(list).not.toHaveProperty('incomplete');
    expect((await list(`${search}&cursor=${first.next_cursor}`)).incomplete.message).toContain(
      'finds no decisions',
    );
    const whole = await deployment.request(
      `/v1/audit/records?${search}&cursor=${first.next_cursor}`,
    );
    expect(whole.status).toBe(400);
    await lasting.end('SIGKILL');
  });

  it('does not take an agent that only the registry could name for one with no records', async () => {
    await stop('registry');
    for (const name of ['elsewhere', 'agentreg:orders.example:billing'])
      expect(
        await deployment.request(`/v1/audit/records?partial=true&agent=${name}`),
      ).toMatchObject({
        status: 503,
        body: { error: { message: expect.stringContaining('by its DID') } },
      });
  });

  it('names each service whose events wait, and the command line warns of them', async () => {
    await stop('tasks');
    expect((await list()).incomplete.behind).not.toContain('identity');
    await deployment.api('/v1/api-keys', { role: 'auditor' });
    const { incomplete } = await list();
    expect(incomplete).toMatchObject({
      down: ['tasks'],
      behind: expect.arrayContaining(['identity', 'tasks']),
    });

    const warning = /^warning: The tasks service did not answer\. The newest events of identity/;
    expect(await deployment.run('audit', 'list', '--task', task.id)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(task.metadata.record_id),
      stderr: expect.stringMatching(warning),
    });
    const { stdout, stderr } = await deployment.run('audit', 'list', '--json', '--partial');
    expect(JSON.parse(stdout).incomplete.down).toEqual(['tasks']);
    expect(stderr).toMatch(warning);
    expect((await deployment.run('audit', 'list', '--json')).status).toBe(1);

    for (const words of [
      ['export', '--out', path('refused')],
      ['reapply', path('whole'), '--key', key],
    ])
      expect((await deployment.run('audit', ...words)).stderr).toMatch(/^error: The tasks service/);
    expect(existsSync(path('refused'))).toBe(false);
  });
});

it('stops without waiting for servers that have gone silent', async () => {
  const proxies = await Promise.all(
    [deployment.env.DATABASE_URL, deployment.env.NATS_URL].map(startProxy),
  );
  onTestFinished(() => proxies.forEach((proxy) => proxy.stop()));
  const [DATABASE_URL, NATS_URL] = proxies.map(({ url }) => url);
  const settings = { DATABASE_URL, NATS_URL, HANDFAST_DRAIN_TIMEOUT: '100ms' };
  const tasks = await deployment.serve(['tasks'], settings);
  for (const proxy of proxies) proxy.silence();
  for (const proxy of proxies) proxy.refuse();

  expect(await tasks.end('SIGTERM')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('Stopping with work unfinished'),
  });
});

it.skipIf(pgBouncerMissing)('refuses PgBouncer in transaction mode by name', async () => {
  const pooler = await startPgBouncer(deployment.env.DATABASE_URL, { pool_mode: 'transaction' });
  onTestFinished(pooler.stop);
  const env = { ...deployment.env, DATABASE_URL: pooler.url };
  for (const words of [['doctor', 'policy'], ['migrate'], ['serve', 'policy']]) {
    const { status, stdout, stderr } = await run(words, { env });
    expect(stdout + stderr).toMatch(/DATABASE_URL: .* transaction .* PgBouncer/);
    expect(status).toBe(1);
  }
});
