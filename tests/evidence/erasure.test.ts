import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { uniqueName } from '../support/admin.ts';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { eventually } from '../support/eventually.ts';
import { exportOf } from '../support/evidence.ts';
import { listen } from '../support/listener.ts';
import { getTask, messageOf, rpc, send } from '../support/rpc.ts';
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

it('takes a task by itself under delete_after, and leaves the decision whole', async () => {
  const pairing = await site.pair(agent.url, {
    obligations: [{ type: 'delete_after', params: { ttl_seconds: 1 } }],
  });
  const marker = uniqueName('fleeting');
  await send(pairing, marker);
  await eventually(() => placesOf(marker)).toEqual(['policy.contents']);
  expect(await placesOf(`echo: ${marker}`)).toEqual([]);
  const { replay } = await exportOf(site, '--connection', pairing.connectionId);
  expect(await replay()).toMatchObject({ valid: true, reproduced: 1 });
});
