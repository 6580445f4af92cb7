import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { adminOf } from '../support/admin.ts';
import { run } from '../support/command.ts';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { startLoad } from '../support/load.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';
import { dataKeysIn, sceneOn } from './scene.ts';

let site: Deployment;
let agent: SdkAgent;

beforeAll(async () => {
  [site, agent] = await Promise.all([startDeployment(), startSdkAgent()]);
});
afterAll(() => Promise.all([site?.stop(), agent?.stop()]));

it('moves to a new master key by a rolling restart and a rewrap, and fails no call', async () => {
  const [old] = await Promise.all([
    site.serve(['identity']),
    site.serve(['registry', 'policy', 'tasks', 'ledger', 'ingress']),
  ]);
  await site.ready();
  const scene = await sceneOn(site, agent);
  const [first] = await dataKeysIn(site.sql);
  const { key: auditorKey } = await site.api('/v1/api-keys', { role: 'auditor' });
  const auditor = adminOf(site.adminUrl, auditorKey);
  const next = { HANDFAST_MASTER_KEY: randomBytes(32).toString('hex') };
  const both = { ...next, HANDFAST_PREVIOUS_MASTER_KEY: site.env.HANDFAST_MASTER_KEY };
  const refusalOf = async (body = {}) =>
    (await site.request('/v1/keys/rewrap', body)).body.error.message;

  const moving = await site.serve(['identity'], both);
  const load = startLoad(scene, 1);
  expect(await refusalOf()).toMatch(/different master keys/);
  await old.end('SIGTERM');
  expect(await auditor.api('/v1/keys/master')).toMatchObject({ rewrap: 'needed' });
  expect((await auditor.request('/v1/keys/rewrap', {})).status).toBe(403);
  expect(await refusalOf({ newKey: true })).toMatch(/^Only `handfast up` can/);

  // It is cut off as it waits for a row of the last log.
  const holder = await site.session();
  await holder.query(`begin; select from tasks.contents where body like '%"sealed"%' for update`);
  const cutOff = site.request('/v1/keys/rewrap', {});
  const cancel = `select pg_cancel_backend(pid) from pg_stat_activity
    where wait_event_type = 'Lock' and query like '%update contents set body%'`;
  await expect.poll(() => site.sql(cancel), { timeout: 30_000, interval: 200 }).toHaveLength(1);
  expect((await cutOff).status).toBeGreaterThanOrEqual(500);
  await holder.end();
  expect(await dataKeysIn(site.sql)).toHaveLength(2);
  expect(await site.api('/v1/keys/master')).toMatchObject({ rewrap: 'unfinished' });
  await scene.expectSecretsToOpen();

  const resumed = JSON.parse((await site.run('key', 'rewrap', '--json')).stdout);
  expect(resumed).toMatchObject({ rewrap: 'done', resumed: true, secrets: 1 });
  await load.stop();
  expect([load.failed, load.answered.length > 0]).toEqual([[], true]);
  const left = await dataKeysIn(site.sql);
  expect([left.length, left.includes(first)]).toEqual([1, false]);
  const wraps = await site.sql(`select body from identity.contents where body like '%"wrapped"%'`);
  expect(wraps.map(({ body }) => JSON.parse(body).masterKey)).toEqual([resumed.masterKey]);

  const env = { HANDFAST_URL: site.adminUrl, HANDFAST_TOKEN: auditorKey };
  expect((await run(['doctor'], { env })).stdout).toMatch(/pass +keys +The old master key can go/);
  await site.serve(['identity'], next);
  await moving.end('SIGTERM');
  await scene.expectSecretsToOpen();
  const types = (await site.records({ kind: 'admin' })).map(({ type }) => type);
  expect(types.filter((type) => type.startsWith('Rewrap'))).toEqual([
    'RewrapStarted',
    'RewrapFinished',
  ]);
});
