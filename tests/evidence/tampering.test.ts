import { writeFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import type { Pairing } from '../support/admin.ts';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { eventually } from '../support/eventually.ts';
import { exportOf } from '../support/evidence.ts';
import { execute, lacks } from '../support/programs.ts';
import { messageOf, rpc, send } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';

let site: Deployment;
let agent: SdkAgent;
let pairing: Pairing;

beforeAll(async () => {
  [site, agent] = await Promise.all([startDeployment(), startSdkAgent()]);
  await site.serve(['all']);
  await site.ready();
  pairing = await site.pair(agent.url);
});
afterAll(() => Promise.all([site.stop(), agent.stop()]));

/** Only a superuser gets past the triggers that keep a log append-only. */
async function withEdit(table, column, from, to, meanwhile) {
  const edit = (a, b) =>
    site.sql(`set session_replication_role = replica;
      update ${table} set ${column} = replace(${column}, '${a}', '${b}')`);
  await edit(from, to);
  await meanwhile().finally(() => edit(to, from));
}

it('catches a record, or its inputs, altered in Postgres', async () => {
  const task = await send(pairing, 'pay 100');
  const [{ index }] = await site.records({ task: task.id, kind: 'decision' });
  const failsWith = (error) => async () =>
    expect(await (await exportOf(site)).verify()).toMatchObject({
      status: 1,
      index,
      error: expect.stringMatching(error),
    });
  await withEdit('ledger.records', 'bytes', '"permitted"', '"tolerated"', failsWith(/altered/));
  await withEdit('policy.contents', 'body', 'pay 100', 'pay 999', failsWith(/inputs of record/));
  expect(await (await exportOf(site)).verify()).toMatchObject({ valid: true });
});

it('finds a projection that was altered, and rebuilds it', async () => {
  const { connectionId: id } = await site
    .connect(pairing.callee, {
      obligations: [{ type: 'rate_limit', params: { max: 5, window: 'hour' } }],
    })
    .then(async (other) => (await send(other, 'counted')) && other);
  await site.api(`/v1/connections/${id}/revoke`, {});
  expect(await site.run('rebuild', '--check')).toMatchObject({ status: 0 });
  await site.sql(`update policy.connections set status = 'active' where id = '${id}'`);
  expect((await site.run('rebuild', 'policy', '--check')).status).toBe(1);
  expect((await site.run('rebuild')).status).toBe(0);
  expect(await site.sql('select status from policy.connections where id = $1', [id])).toEqual([
    { status: 'revoked' },
  ]);
});

it.skipIf(lacks('pg_dump', 'pg_restore'))(
  'shows a rollback and a rewrite by the holder of the key, and signs no fork once told',
  async () => {
    const [dump, known] = [`${site.folder}/dump`, `${site.folder}/known.checkpoint`];
    const database = `--dbname=${site.env.DATABASE_URL}`;
    await execute('pg_dump', [database, '--format=custom', `--file=${dump}`]);
    for (const text of ['one', 'two']) await send(pairing, text);
    const witnessed = await exportOf(site);
    await writeFile(known, (await site.run('audit', 'checkpoint')).stdout);

    await site.processes.at(-1)!.end('SIGTERM');
    await execute('pg_restore', [database, '--clean', '--single-transaction', dump]);
    await site.serve(['all']);
    const errorSince = async () =>
      (await (await exportOf(site)).verify('--since', witnessed.file)).error;
    expect(await errorSince()).toMatch(/rolled back/);
    for (const text of ['three', 'four', 'five']) await send(pairing, text);
    expect(await errorSince()).toMatch(/rewritten/);

    await site.processes.at(-1)!.end('SIGTERM');
    await site.serve(['all'], { HANDFAST_KNOWN_CHECKPOINT: known });
    const call = () => rpc(pairing, 'SendMessage', { message: messageOf('unsealed') });
    expect((await call()).error?.message).toMatch(/halted/);
    await expect(exportOf(site)).rejects.toThrow(/signs nothing/);

    await site.run('audit', 'new-origin', '--yes');
    await eventually(async () => (await call()).status).toBe(200);
    const fresh = await exportOf(site);
    expect(fresh.key).not.toBe(witnessed.key);
    expect(await fresh.verify()).toMatchObject({ valid: true });
  },
);
