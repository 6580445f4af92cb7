import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { uniqueName } from '../support/admin.ts';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { eventually } from '../support/eventually.ts';
import { exportOf } from '../support/evidence.ts';
import { listen } from '../support/listener.ts';
import { getTask, messageOf, rpc, send, stateOf } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';

let site: Deployment;
let agent: SdkAgent;
let collector;
let traces = '';

beforeAll(async () => {
  collector = await listen(async (request, response) => {
    const body = await buffer(request);
    if (request.url === '/v1/traces') traces += body.toString();
    response.end();
  });
  [site, agent] = await Promise.all([
    startDeployment({
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_BSP_SCHEDULE_DELAY: '100',
      HANDFAST_LOG_LEVEL: 'debug',
    }),
    startSdkAgent(),
  ]);
  await site.serve(['all']);
  await site.ready();
});
afterAll(() => Promise.all([site.stop(), agent.stop(), collector.stop()]));

/** The tables, stream files, logs and traces that hold a text. */
async function placesOf(text: string) {
  const places = { log: site.processes[0].output.stderr, traces };
  const tables = await site.sql(`select schemaname || '.' || tablename as name from pg_tables
    where schemaname not in ('pg_catalog', 'information_schema')`);
  const union = tables.map(
    ({ name }) => `select '${name}' as name, string_agg(t::text, '') as rows from ${name} t`,
  );
  for (const { name, rows } of await site.sql(union.join(' union all '))) places[name] = rows ?? '';
  const store = join(site.folder, 'nats', 'jetstream');
  const blocks = (await readdir(store, { recursive: true })).filter((name) =>
    name.endsWith('.blk'),
  );
  places['streams'] = (await Promise.all(blocks.map((name) => readFile(join(store, name))))).join();
  const forms = [text, Buffer.from(text).toString('hex')];
  return Object.keys(places).filter((name) => forms.some((form) => places[name].includes(form)));
}

/** A marker in each place that a caller can write to, over two turns. */
async function converse(pairing, marker) {
  const configuration = {
    taskPushNotificationConfig: { id: marker, url: `${collector.url}/${marker}`, token: marker },
  };
  const turn = async (text, rest) => {
    const message = messageOf(text, {
      messageId: uniqueName(marker),
      metadata: { marker },
      ...rest,
    });
    return (await rpc(pairing, 'SendMessage', { message, configuration })).result.task;
  };
  const { id } = await turn('ask', { contextId: marker });
  return turn(marker, { taskId: id });
}

const erase = async (...flags) => site.run('audit', 'erase', '--yes', '--json', ...flags);

it.each(['task', 'connection', 'before'])('by %s leaves the marker nowhere', async (by) => {
  const verbose = { type: 'audit_level', params: { level: 'verbose' } };
  const pairing = await site.pair(agent.url, {
    obligations: [verbose, { type: 'notify_principal', params: {} }],
  });
  const marker = uniqueName('marker');
  const task = await converse(pairing, marker);
  const scope = {
    task: task.id,
    connection: pairing.connectionId,
    before: new Date(Date.now() + 1).toISOString(),
  };
  const other = await site.connect(pairing.callee);
  const kept = await send(other, `kept ${by}`);
  expect(await placesOf(marker)).toEqual(
    expect.arrayContaining(['policy.contents', 'tasks.contents']),
  );

  expect(await erase(`--${by}`, scope[by])).toMatchObject({ status: 0 });
  await eventually(() => placesOf(kept.id)).toContain('streams');
  await eventually(() => traces).toContain('tasks.v1.task.erase');
  expect(await placesOf(marker)).toEqual([]);
  expect(await getTask(pairing, task.id)).toBeUndefined();
  expect(await getTask(other, kept.id)).toMatchObject({ id: kept.id });

  const { replay } = await exportOf(site, '--connection', pairing.connectionId);
  expect(await replay()).toMatchObject({ valid: true, decisions: 2, reproduced: 0, erased: 2 });
  const ranged = await exportOf(site, '--until', scope.before);
  expect(await ranged.verify()).toMatchObject({ valid: true });
  expect((await site.records({ kind: 'erasure' })).at(-1).actor).toBe('admin');
});

it('is blocked by a legal hold, until that is released', async () => {
  const pairing = await site.pair(agent.url);
  const { connectionId: connection } = pairing;
  const marker = uniqueName('held');
  const task = await converse(pairing, marker);
  const { id } = await site.api('/v1/legal-holds', { connection, reason: 'A dispute' });

  expect((await erase('--task', task.id)).stdout).toContain('legal_hold');
  const { stdout } = await erase('--before', new Date().toISOString());
  expect(JSON.parse(stdout).held).toEqual([connection]);
  expect(await placesOf(marker)).toEqual(
    expect.arrayContaining(['policy.contents', 'tasks.contents']),
  );

  await site.api(`/v1/legal-holds/${id}/release`, {});
  await erase('--task', task.id);
  expect(await placesOf(marker)).toEqual([]);
  expect(await site.run('rebuild', '--check')).toMatchObject({ status: 0 });
});

it('erases nothing once a hold has returned, however long a commit has waited', async () => {
  const pairing = await site.pair(agent.url);
  const { id } = await send(pairing, 'disputed');
  const count = async (from) => Number((await site.sql(`select count(*) from ${from}`))[0].count);
  const session = await site.session();
  await session.query('begin; select from tasks.log_head for update');
  await site.sql(`update tasks.tasks set erase_at = now() where id = '${id}'`);
  await eventually(() => count('pg_locks where not granted')).toBeGreaterThan(0);

  let hasReturned = false;
  const placing = site.api('/v1/legal-holds', { connection: pairing.connectionId, reason: 'Late' });
  void placing.then(() => (hasReturned = true));
  const waiting = () => count(`pg_locks where not granted and locktype = 'advisory'`);
  await eventually(async () => hasReturned || (await waiting()) > 0).toBe(true);
  const wasPromised = hasReturned;
  await session.end();
  await placing;
  await eventually(() => count('pg_locks where not granted')).toBe(0);
  expect(wasPromised && !(await getTask(pairing, id))).toBe(false);
});

const FLEETING = { type: 'delete_after', params: { ttl_seconds: 1 } };
const explain = (task) => site.api(`/v1/audit/decisions/${task.metadata.record_id}`);
const consentOf = async ({ connectionId }) =>
  (await site.api(`/v1/connections/${connectionId}`)).consent.join();

describe('delete_after', () => {
  it('erases the message everywhere, allowed or denied, and leaves who called', async () => {
    const pairing = await site.pair(agent.url, {
      obligations: [FLEETING],
      policy: 'permit (principal, action, resource) unless { context.call.text like "no*" };',
    });
    expect(await consentOf(pairing)).toContain('message is erased from the audit record');
    const { id, key } = await site.api('/v1/api-keys', { role: 'agent', agent: pairing.caller });
    const baseUrl = `${site.publicUrl}/id/${pairing.caller}/peers/${pairing.callee}/`;
    const marker = uniqueName('fleeting');
    const task = await send({ baseUrl, bearer: key }, marker);
    expect(stateOf(await send(pairing, `no ${marker}`))).toBe('REJECTED');

    await eventually(() => placesOf(marker)).toEqual([]);
    const { inputs, messageErased } = await explain(task);
    expect([messageErased, inputs.call, inputs.proof.key]).toEqual([true, undefined, id]);
    const { replay } = await exportOf(site, '--connection', pairing.connectionId);
    expect(await replay()).toMatchObject({ valid: true, erased: 2, differing: 0 });

    await site.api('/v1/erasures', { task: task.id });
    expect((await explain(task)).inputs).toBeNull();
  });

  it('spares what is held, awaits approval, or was signed under 0.1.0', async () => {
    const consent = { type: 'require_fresh_consent', params: {} };
    const [held, awaited, old, plain] = await Promise.all(
      [[], [consent], [], []].map((more) =>
        site.pair(agent.url, { obligations: [FLEETING, ...more] }),
      ),
    );
    await site.sql(`set session_replication_role = replica;
      update policy.events set data = data::jsonb - 'erasesMessages'
      where stream = 'connection:${old.connectionId}'`);
    expect(await consentOf(old)).toContain("keeps the caller's message");
    const hold = await site.api('/v1/legal-holds', {
      connection: held.connectionId,
      reason: 'Case',
    });
    const tasks = [];
    for (const pairing of [held, awaited, old, plain]) tasks.push(await send(pairing, 'hello'));
    const erased = () => Promise.all(tasks.map(async (task) => !(await explain(task)).inputs.call));
    await eventually(erased).toEqual([false, false, false, true]);

    await site.api(`/v1/legal-holds/${hold.id}/release`, {});
    await site.api(`/v1/approvals/${tasks[1].metadata.record_id}/approve`, {});
    await eventually(erased).toEqual([true, true, false, true]);
  });

  it('waits for an export, which could not account for it', async () => {
    const pairing = await site.pair(agent.url, {
      obligations: [{ ...FLEETING, params: { ttl_seconds: 3 } }],
    });
    const task = await send(pairing, 'exported');
    const { id } = await site.api('/v1/audit/exports', { connection: pairing.connectionId });
    const overdue = `select from policy.expiring_messages where connection_id = $1 and due_at > now() - interval '2s'`;
    await eventually(() => site.sql(overdue, [pairing.connectionId])).toEqual([]);
    const headers = { authorization: `Bearer ${site.env.HANDFAST_ADMIN_TOKEN}` };
    const response = await fetch(`${site.adminUrl}/v1/audit/exports/${id}`, { headers });
    expect(await response.text()).not.toContain('"error":{');
    await eventually(async () => (await explain(task)).messageErased).toBe(true);
  });
});
