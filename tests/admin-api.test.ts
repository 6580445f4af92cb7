import { connect } from '@nats-io/transport-node';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { adminOf } from './support/admin.ts';
import { type Deployment, startDeployment } from './support/deployment.ts';
import { eventually } from './support/eventually.ts';
import { send } from './support/rpc.ts';
import { type SdkAgent, startSdkAgent } from './support/sdk-agent.ts';

let deployment: Deployment;
let agent: SdkAgent;

beforeAll(async () => {
  [deployment, agent] = await Promise.all([startDeployment(), startSdkAgent()]);
  await deployment.serve(['all']);
});
afterAll(() => Promise.all([deployment.stop(), agent.stop()]));

it('lets an API key do what its role allows, under its own name, until it is revoked', async () => {
  const keyOf = async (role: string) => {
    const { id, key } = await deployment.api('/v1/api-keys', { role });
    return { id, key, ...adminOf(deployment.adminUrl, key) };
  };
  const [admin, auditor] = [await keyOf('admin'), await keyOf('auditor')];

  await admin.api('/v1/agents', { name: 'by-key' });
  expect((await auditor.request('/v1/agents', { name: 'refused' })).status).toBe(403);
  const records = await auditor.records();
  expect(records.findLast(({ type }) => type === 'AgentAdded').actor).toBe(admin.id);
  expect(JSON.stringify(await deployment.sql('select * from identity.contents'))).not.toContain(
    admin.key,
  );

  await admin.api(`/v1/api-keys/${auditor.id}/revoke`, {});
  expect((await auditor.request('/v1/audit/records')).status).toBe(401);
  const { items } = await admin.api('/v1/api-keys');
  expect(items.map(({ status }: any) => status)).toEqual(['active', 'revoked']);
});

it('names a misspelt member rather than ignore it', async () => {
  const { status, body } = await deployment.request('/v1/agents', { name: 'a', upstraem: 'b' });
  expect([status, body.error.message]).toEqual([400, expect.stringContaining('upstraem')]);
});

it('gives a limit as a field beside its sentence', async () => {
  const { status, body } = await deployment.request('/v1/agents', { name: 'a'.repeat(2 ** 20) });
  expect([status, body.error.fields]).toEqual([413, { limit: 2 ** 20 }]);
});

it('counts calls in /metrics', async () => {
  await send(await deployment.pair(agent.url), 'counted');
  const metrics = await (await fetch(`${deployment.adminUrl}/metrics`)).text();
  expect(metrics).toMatch(/_count\{method="SendMessage",outcome="TASK_STATE_COMPLETED".*\} [1-9]/);
});

it('chains every admin action, decision and outcome of a connection', async () => {
  const pairing = await deployment.pair(agent.url);
  await send(pairing, 'chained');
  await deployment.api(`/v1/connections/${pairing.connectionId}/revoke`, {});

  const chain = await deployment.records({ connection: pairing.connectionId });
  expect(chain.map(({ seq, type, actor }) => [seq, type, actor])).toEqual([
    [0, 'ConnectionProposed', 'admin'],
    [1, 'ConnectionAccepted', 'admin'],
    [2, 'CallDecided', null],
    [3, 'TaskFinished', null],
    [4, 'ConnectionRevoked', 'admin'],
  ]);
  expect(chain.map(({ prev }) => prev)).toEqual([
    null,
    ...chain.slice(0, -1).map(({ hash }) => hash),
  ]);
});

it('keeps content and tokens out of logs, records and taps', async () => {
  const { host, username: user, password: pass } = new URL(deployment.env.NATS_URL);
  const nats = await connect({ servers: host, ...(pass ? { user, pass } : { token: user }) });
  const tapped: string[] = [];
  nats.subscribe('handfast.events.>', { callback: (_, event) => void tapped.push(event.string()) });
  await nats.flush();

  const pairing = await deployment.pair(agent.url);
  const { id } = await send(pairing, 'private-words');
  await eventually(() => tapped.join()).toMatch(new RegExp(`TaskFinished.*${id}`));
  await nats.close();

  const logs = ['identity', 'registry', 'policy', 'tasks'];
  const kept = JSON.stringify([
    tapped,
    await deployment.records(),
    await Promise.all(logs.map((log) => deployment.sql(`select * from ${log}.events`))),
    deployment.processes.map(({ output }) => output),
  ]);
  const { sigs } = JSON.parse(Buffer.from(pairing.bearer, 'base64url').toString());
  expect(kept).toContain(id);
  for (const secret of ['private-words', pairing.bearer, ...Object.values(sigs)]) {
    expect(kept).not.toContain(secret);
  }
});

it('refuses to start under another master key', async () => {
  const other = { HANDFAST_MASTER_KEY: '0'.repeat(64) };
  await expect(deployment.serve(['identity'], other)).rejects.toThrow(
    /HANDFAST_MASTER_KEY is not the key/,
  );
});
