import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Pairing } from './support/admin.ts';
import { type Deployment, startDeployment } from './support/deployment.ts';
import { eventually } from './support/eventually.ts';
import { startLoad } from './support/load.ts';
import { getTask, rpc, send, stateOf } from './support/rpc.ts';
import { type SdkAgent, startSdkAgent } from './support/sdk-agent.ts';

let deployment: Deployment;
let agent: SdkAgent;

beforeAll(async () => {
  [deployment, agent] = await Promise.all([startDeployment(), startSdkAgent()]);
  await Promise.all([deployment.serve(['all']), deployment.serve(['policy', 'tasks'])]);
});
afterAll(() => Promise.all([deployment.stop(), agent.stop()]));

describe.each<[string, (pairing: Pairing) => string, number]>([
  ['revoking a connection', ({ connectionId }) => `/v1/connections/${connectionId}/revoke`, 401],
  ['suspending a connection', ({ connectionId }) => `/v1/connections/${connectionId}/suspend`, 401],
  ['suspending an agent', ({ callee }) => `/v1/registry/agents/${callee}/suspend`, 403],
])('%s, with two replicas', (name, pathOf, status) => {
  it('lets no more calls through once it has returned, and no task be read', async () => {
    const pairing = await deployment.pair(agent.url);
    const load = startLoad(pairing, 8);
    await eventually(() => load.answered.length).toBeGreaterThan(50);

    await deployment.api(pathOf(pairing), {});
    const [delivered, answered] = [agent.requests.length, load.answered.length];
    expect((await rpc(pairing, 'GetTask', { id: load.answered[0]!.task.id })).status).toBe(status);
    await eventually(() => load.answered.length).toBeGreaterThan(answered + 100);
    await load.stop();

    expect(agent.requests.slice(delivered).filter(({ body }) => body.params.message)).toEqual([]);
    expect(load.answered.slice(answered).map(({ task }) => stateOf(task))).not.toContain(
      'COMPLETED',
    );
  });

  it('cancels running work at the runtime', async () => {
    const pairing = await deployment.pair(agent.url);
    const { id } = await send(pairing, `hold until ${name}`, { returnImmediately: true });
    await eventually(async () => stateOf(await getTask(pairing, id))).toBe('WORKING');
    const before = agent.canceled.length;

    await deployment.api(pathOf(pairing), {});

    await eventually(() => agent.canceled.length).toBe(before + 1);
    const outcomes = await deployment.records({
      connection: pairing.connectionId,
      kind: 'outcome',
    });
    expect(outcomes).toMatchObject([{ data: { taskId: id, state: 'TASK_STATE_CANCELED' } }]);
  });
});

it('lets calls through again on resuming, but not after a revocation', async () => {
  const pairing = await deployment.pair(agent.url);
  const path = `/v1/connections/${pairing.connectionId}`;
  await deployment.api(`${path}/suspend`, {});
  await deployment.api(`${path}/resume`, {});
  expect(stateOf(await send(pairing, 'resumed'))).toBe('COMPLETED');

  await deployment.api(`${path}/revoke`, {});
  expect((await deployment.request(`${path}/resume`, {})).status).toBe(409);
  expect(stateOf(await send(pairing, 'revoked'))).toBe('AUTH_REQUIRED');
});
