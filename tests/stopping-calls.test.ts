import { type Certificate, selfSigned } from '@handfast/testing/certificates';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { type Pairing, uniqueName } from './support/admin.ts';
import { type Deployment, startDeployment } from './support/deployment.ts';
import { eventually } from './support/eventually.ts';
import { startLoad } from './support/load.ts';
import { getTask, messageOf, post, requestOf, rpc, send, stateOf } from './support/rpc.ts';
import { type SdkAgent, startSdkAgent } from './support/sdk-agent.ts';
import { startSlowTls } from './support/slow-tls.ts';
import { startStallingAgent } from './support/stalling-agent.ts';

let deployment: Deployment;
let agent: SdkAgent;
let certificate: Certificate;

beforeAll(async () => {
  [deployment, agent] = await Promise.all([startDeployment(), startSdkAgent()]);
  certificate = await selfSigned(deployment.folder);
  const trust = { NODE_EXTRA_CA_CERTS: certificate.file };
  await Promise.all([
    deployment.serve(['all'], trust),
    deployment.serve(['policy', 'tasks'], trust),
  ]);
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
    const query = { connection: pairing.connectionId, kind: 'outcome' };
    await eventually(() => deployment.records(query)).toMatchObject([
      { data: { taskId: id, state: 'TASK_STATE_CANCELED' } },
    ]);
  });
});

describe.concurrent('a request whose TLS handshake is held back', () => {
  const NOW = { returnImmediately: true };
  const hosted = async (runtime: object) =>
    deployment.connect(
      (await deployment.api('/v1/agents', { name: uniqueName('slow'), ...runtime })).name,
    );
  /** How each is paired, and the configuration of a send that leads to a request to `url`. */
  const WAYS: [string, (url: string) => Promise<Pairing>, (url: string) => object][] = [
    ['a send', (upstream) => hosted({ upstream }), () => NOW],
    [
      'a streaming send',
      (upstream) => hosted({ upstream }),
      () => ({ ...NOW, taskPushNotificationConfig: { url: agent.url } }),
    ],
    ['a webhook call', (webhook) => hosted({ webhook }), () => NOW],
    [
      'a push',
      () => deployment.pair(agent.url),
      (url) => ({ taskPushNotificationConfig: { url } }),
    ],
  ];

  async function heldBack([, pair, configure]: (typeof WAYS)[number]) {
    const server = await startSlowTls(certificate);
    const pairing = await pair(server.url);
    server.hold();
    const task = await send(pairing, 'held back', configure(server.url));
    await eventually(server.isHolding).toBe(true);
    return { server, pairing, task };
  }

  it.for(WAYS)(
    'is not made after a revoke has returned: %s',
    async (way, { expect, onTestFinished }) => {
      const { server, pairing } = await heldBack(way);
      onTestFinished(server.stop);
      await deployment.api(`/v1/connections/${pairing.connectionId}/revoke`, {});
      await server.release();
      expect(server.posts).toEqual([]);
    },
  );

  it('is not made after a cancel', async ({ expect, onTestFinished }) => {
    const { server, pairing, task } = await heldBack(WAYS[0]!);
    onTestFinished(server.stop);
    await rpc(pairing, 'CancelTask', { id: task.id });
    // Another replica may have the task. This outwaits its notice, as it does any allow.
    await deployment.api(`/v1/connections/${(await hosted({})).connectionId}/revoke`, {});
    await server.release();
    expect(server.posts).toEqual([]);
  });

  it('is made once, although its first allow has lapsed', async ({ expect, onTestFinished }) => {
    const { server, pairing, task } = await heldBack(WAYS[0]!);
    onTestFinished(server.stop);
    await deployment.api(`/v1/connections/${(await hosted({})).connectionId}/revoke`, {});
    await server.release();
    await eventually(async () => stateOf(await getTask(pairing, task.id))).toBe('COMPLETED');
    expect(server.posts).toHaveLength(1);
  });
});

it('hangs up on running calls even while their ends cannot be recorded', async () => {
  const pairing = await deployment.pair(agent.url);
  const texts = Array.from({ length: 20 }, (_, index) => `hold while the log is locked ${index}`);
  const tasks = await Promise.all(
    texts.map((text) => send(pairing, text, { returnImmediately: true })),
  );
  for (const { id } of tasks)
    await eventually(async () => stateOf(await getTask(pairing, id))).toBe('WORKING');
  const [before, session] = [agent.canceled.length, await deployment.session()];
  onTestFinished(() => session.end());

  await session.query('begin');
  await session.query('select from tasks.log_head for update');
  await deployment.api(`/v1/connections/${pairing.connectionId}/revoke`, {});
  await eventually(() => agent.canceled.length).toBe(before + texts.length);
  await session.query('commit');

  const query = { connection: pairing.connectionId, kind: 'outcome' };
  await eventually(async () =>
    (await deployment.records(query)).map(({ data }) => data.state),
  ).toEqual(texts.map(() => 'TASK_STATE_CANCELED'));
});

it('hangs up on an agent that never names its task, whatever it was asked', async () => {
  const stalling = await startStallingAgent();
  onTestFinished(stalling.stop);
  const pairing = await deployment.pair(stalling.url);
  const blocking = send(pairing, 'blocking');
  await send(pairing, 'not answered at once', { returnImmediately: true });
  // Its answer is a stream, which `post` cannot read.
  const request = requestOf('SendStreamingMessage', { message: messageOf('mute') });
  const streaming = post(pairing, request).catch(() => {});
  await eventually(() => stalling.counts.held).toBe(3);

  await deployment.api(`/v1/connections/${pairing.connectionId}/revoke`, {});
  await eventually(() => stalling.hangUps).toHaveLength(3);
  await Promise.allSettled([blocking, streaming]);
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
