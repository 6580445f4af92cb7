import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { eventually } from '../support/eventually.ts';
import { getTask, messageOf, rpc, send, textOf } from '../support/rpc.ts';
import { chunksOf, startAgent } from './agents.ts';
import {
  callBack,
  host,
  hostWorker,
  library,
  NOW,
  postJson,
  reaches,
  sendAsRfc0005,
  sendStreaming,
  startWebhook,
} from './support.ts';

let deployment: Deployment;
const servers: { stop(): Promise<void> }[] = [];

async function kept<Server extends (typeof servers)[number]>(starting: Promise<Server>) {
  const server = await starting;
  servers.push(server);
  return server;
}

const agentThat = (streaming: boolean) =>
  kept(startAgent({ version: '1.0', binding: 'JSONRPC', streaming }));

beforeAll(async () => {
  deployment = await startDeployment();
  await deployment.serve(['ingress', 'identity', 'registry', 'policy', 'ledger']);
});
afterAll(() => Promise.all([deployment, ...servers].map((server) => server.stop())));

it('takes over from a killed replica: it reattaches, resends if it may, or says it cannot know', async () => {
  const doomed = await deployment.serve(['tasks']);
  const [polled, streamed, mute, repeatable, patient] = await Promise.all([
    agentThat(false),
    agentThat(true),
    kept(startWebhook(() => {})),
    kept(startWebhook((response, earlier) => earlier > 0 && response.end('{"text":"again"}'))),
    kept(startWebhook((response) => response.writeHead(202).end())),
  ]);
  const [toPolled, toStreamed, toMute, toRepeatable, toPatient, toWorker, toAbsent] =
    await Promise.all([
      host(deployment, { upstream: polled.url }),
      host(deployment, { upstream: streamed.url }),
      host(deployment, { webhook: mute.url }),
      host(deployment, { webhook: repeatable.url, idempotent: true }),
      host(deployment, { webhook: patient.url }),
      hostWorker(deployment),
      hostWorker(deployment),
    ]);
  const stopping = new AbortController();
  const work = (key: string, handler: () => string | Promise<string>) =>
    library.runWorker(
      { gateway: deployment.publicUrl, key, signal: stopping.signal, onError() {} },
      handler,
    );
  const finishers: ((text: string) => void)[] = [];
  const working = work(toWorker.key, () => new Promise((finish) => finishers.push(finish)));

  const asked = await send(toPolled, 'ask');
  const message = messageOf('hold the second turn', { taskId: asked.id });
  await rpc(toPolled, 'SendMessage', { message, configuration: NOW });
  await (await sendStreaming(toStreamed, 'hold')).body!.cancel();
  const [inStreamed] = (await rpc(toStreamed, 'ListTasks', {})).result.tasks;
  const [inPolled, inMute, inRepeatable, inWorker, inPatient, inQueue] = await Promise.all([
    ...[toPolled, toMute, toRepeatable, toWorker].map((to) => send(to, 'hold', NOW)),
    sendAsRfc0005(toPatient, 'hold'),
    sendAsRfc0005(toAbsent, 'hold'),
  ]);
  await Promise.all([
    reaches(toPolled, inPolled.id, 'WORKING'),
    reaches(toStreamed, inStreamed.id, 'WORKING'),
  ]);
  const arrivals = () =>
    [polled.texts, mute.requests, repeatable.requests, finishers].map(({ length }) => length);
  await eventually(arrivals).toEqual([3, 1, 1, 1]);

  // The survivor must follow the task where it was begun.
  const moved = await agentThat(false);
  await deployment.api(`/v1/agents/${toPolled.callee}/refresh`, { upstream: moved.url });

  const survivor = await deployment.serve(['tasks']);
  await doomed.end('SIGKILL');
  polled.release('hold');
  polled.release('hold the second turn');
  finishers[0]!('finished');
  await eventually(
    async () => (await callBack(patient.requests[0], { text: 'later' })).status,
  ).toBe(200);
  const returned = work(toAbsent.key, () => 'back');
  await eventually(() => streamed.called(/subscribe/i), { timeout: 45_000 }).toBe(1);
  streamed.release('hold');

  expect(chunksOf(await reaches(toPolled, inPolled.id, 'COMPLETED'))).toEqual(['hold', 'done']);
  expect(chunksOf(await reaches(toPolled, asked.id, 'COMPLETED'))).toEqual([
    'hold the second turn',
    'done',
  ]);
  expect(chunksOf(await reaches(toStreamed, inStreamed.id, 'COMPLETED'))).toEqual(['hold', 'done']);
  expect((await reaches(toMute, inMute.id, 'FAILED')).metadata.reason).toBe('outcome_unknown');
  expect(textOf(await reaches(toRepeatable, inRepeatable.id, 'COMPLETED'))).toBe('again');
  expect(textOf(await reaches(toWorker, inWorker.id, 'COMPLETED'))).toBe('finished');
  expect(textOf(await getTask(toPatient, inPatient.id))).toBe('later');
  expect(textOf(await reaches(toAbsent, inQueue.id, 'COMPLETED'))).toBe('back');
  expect(arrivals()).toEqual([3, 1, 2, 1]);
  expect([streamed.texts.length, patient.requests.length, moved.texts.length]).toEqual([1, 1, 0]);

  stopping.abort();
  await survivor.end('SIGKILL');
  await Promise.all([working, returned]);
}, 120_000);

describe.concurrent('no task stays open for ever', () => {
  beforeAll(async () => {
    await deployment.serve(['tasks'], {
      HANDFAST_RUNTIME_SILENCE: '1s',
      HANDFAST_QUEUE_TIMEOUT: '8s',
      HANDFAST_TASK_TIMEOUT: '8s',
    });
  });

  const take = async (key: string) => {
    let turn: string | undefined;
    while (!turn)
      turn = (await postJson(`${deployment.publicUrl}/worker/poll`, key, {})).body.assignments[0]
        ?.turn;
    return turn;
  };
  const reasonOf = async (...args: [any, string]) =>
    (await reaches(...args, 'FAILED')).metadata.reason;

  it('when no worker comes', async () => {
    const pairing = await hostWorker(deployment);
    expect(await reasonOf(pairing, (await send(pairing, 'hello', NOW)).id)).toBe('queue_timeout');
  });

  it('when a webhook never calls back', async () => {
    const hook = await kept(startWebhook((response) => response.writeHead(202).end()));
    const pairing = await host(deployment, { webhook: hook.url });
    expect((await send(pairing, 'hello')).metadata.reason).toBe('runtime_timeout');
    expect((await callBack(hook.requests[0], { text: 'late' })).status).toBe(409);
  });

  it('when an agent goes away', async () => {
    const agent = await agentThat(true);
    const pairing = await host(deployment, { upstream: agent.url });
    const { id } = await send(pairing, 'hold', NOW);
    await reaches(pairing, id, 'WORKING');
    await agent.stop();
    expect(await reasonOf(pairing, id)).toBe('outcome_unknown');
  });

  it('when a worker takes it and dies', async () => {
    const pairing = await hostWorker(deployment);
    const [{ id }] = await Promise.all([send(pairing, 'hello', NOW), take(pairing.key)]);
    expect(await reasonOf(pairing, id)).toBe('outcome_unknown');
  });

  it('when it kills every idempotent worker that takes it', async () => {
    const pairing = await hostWorker(deployment, { idempotent: true });
    const [{ id }, turn] = await Promise.all([send(pairing, 'hello', NOW), take(pairing.key)]);
    for (let n = 0; n < 3; n += 1) expect(await take(pairing.key)).toBe(turn);
    expect(await reasonOf(pairing, id)).toBe('outcome_unknown');
  });
});
