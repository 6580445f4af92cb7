import { randomUUID } from 'node:crypto';
import { freePort } from '@handfast/local-servers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Pairing } from '../support/admin.ts';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { eventually } from '../support/eventually.ts';
import { listen } from '../support/listener.ts';
import { getTask, messageOf, rpc, send, stateOf, type Target } from '../support/rpc.ts';
import { type ScriptedAgent, startScriptedAgent } from './scripted-agent.ts';
import { chunksOf, lastStateOf, openStream } from './sse.ts';

let deployment: Deployment;
let agent: ScriptedAgent;
let pairing: Pairing;
/** The same agent, at a second ingress that takes two streams and answers strangers with 401. */
let replica: Target;
let replicaMetrics: string;
let tasks: Awaited<ReturnType<Deployment['serve']>>;

beforeAll(async () => {
  [deployment, agent] = await Promise.all([startDeployment(), startScriptedAgent()]);
  const [port, adminPort] = [await freePort(), await freePort()];
  [tasks] = await Promise.all([
    deployment.serve(['tasks']),
    deployment.serve(['identity', 'registry', 'policy', 'ledger', 'ingress']),
    deployment.serve(['ingress'], {
      HANDFAST_PORT: `${port}`,
      HANDFAST_ADMIN_PORT: `${adminPort}`,
      HANDFAST_MAX_STREAMS: '2',
      HANDFAST_UNAUTHENTICATED_SEND: '401',
    }),
  ]);
  await deployment.ready();
  pairing = await deployment.pair(agent.url);
  replica = { ...pairing, baseUrl: `http://127.0.0.1:${port}/id/${pairing.callee}/` };
  replicaMetrics = `http://127.0.0.1:${adminPort}/metrics`;
});
afterAll(() => Promise.all([deployment.stop(), agent.stop()]));

const stream = (target: Target, text: string) =>
  openStream(target, 'SendStreamingMessage', { message: messageOf(text) });
const subscribe = (target: Target, id: string) => openStream(target, 'SubscribeToTask', { id });
const numbersOf = (events: any[]) => chunksOf(events).map((text) => parseInt(text));
const upTo = (count: number) => [...Array(count).keys()];

describe.concurrent('a stream', () => {
  it('sends events as they happen, and comments while there are none', async () => {
    const text = `hold ${randomUUID()}`;
    const opened = await openStream(
      pairing,
      'SendStreamingMessage',
      { message: messageOf(text) },
      'a',
    );
    expect(Object.fromEntries(opened.response.headers)).toMatchObject({
      'content-type': 'text/event-stream',
      'cache-control': 'no-cache',
      'x-accel-buffering': 'no',
    });
    await opened.read(() => opened.comments.length > 0 && chunksOf(opened.events).length > 0);
    expect(chunksOf(opened.events)).toEqual(['before']);

    agent.release(text);
    const events = await opened.read();
    expect(lastStateOf(events)).toBe('COMPLETED');
    expect(new Set(events.map(({ id }) => id))).toEqual(new Set(['a']));
  });

  it('has no gap and no repeat, whenever and wherever it joins', async () => {
    const text = 'flood 200 10';
    const first = await stream(pairing, text);
    const { task } = await first.first();
    const joined = [await subscribe(replica, task.id)];
    agent.release(text);
    while (joined.length < 10) {
      const next = await subscribe(pairing, task.id);
      if (next.response.headers.get('content-type') !== 'text/event-stream') break;
      joined.push(next);
    }
    for (const opened of [first, ...joined])
      expect(numbersOf(await opened.read())).toEqual(upTo(200));
  });

  it('keeps all for a reader that stalls, and holds up neither the task nor others', async () => {
    const text = 'flood 120 100000';
    const stalled = await stream(pairing, text);
    const { task } = await stalled.first();
    const eager = await subscribe(pairing, task.id);
    agent.release(text);

    expect(lastStateOf(await eager.read())).toBe('COMPLETED');
    expect(numbersOf(await stalled.read())).toEqual(upTo(120));
  });

  it('leaves the task running when its caller hangs up', async () => {
    const text = `hold ${randomUUID()}`;
    const opened = await stream(pairing, text);
    const { task } = await opened.first();
    opened.close();

    const later = await subscribe(pairing, task.id);
    agent.release(text);
    expect(chunksOf(await later.read())).toEqual(['before', 'after']);
    expect((await rpc(pairing, 'SubscribeToTask', { id: task.id })).error.code).toBe(-32004);
  });

  it('is served for a runtime that cannot stream', async () => {
    const plain = await startScriptedAgent({ streaming: false });
    const events = await (await stream(await deployment.pair(plain.url), 'chunks')).read();
    await plain.stop();
    expect(chunksOf(events)).toEqual(['one', 'two', 'three']);
    expect(lastStateOf(events)).toBe('COMPLETED');
  });

  it('follows a waiting task into its next turn', async () => {
    const { id } = await send(pairing, 'ask');
    const watching = await subscribe(pairing, id);
    const message = messageOf('chunks', { taskId: id });
    const answering = await openStream(pairing, 'SendStreamingMessage', { message });
    for (const opened of [watching, answering])
      expect(chunksOf(await opened.read())).toEqual(['one', 'two', 'three']);
  });

  it('ends with an error on revocation, though its task is idle', async () => {
    const own = await deployment.connect(pairing.callee);
    const opened = await subscribe(own, (await send(own, 'ask')).id);
    await deployment.api(`/v1/connections/${own.connectionId}/revoke`, {});
    const events = await opened.read();
    expect(events).toHaveLength(2);
    expect(events[1].error.data[0].metadata.reason).toBe('connection_revoked');
  });

  it('holds only the refusal for a stranger, or for a denied message', async () => {
    const policy = 'permit(principal, action, resource) when { context.call.text == "yes" };';
    const strict = await deployment.connect(pairing.callee, { policy });
    const targets = [{ baseUrl: pairing.baseUrl }, strict];
    const streams = await Promise.all(
      targets.map(async (target) => (await stream(target, 'no')).read()),
    );
    const states = streams.map((events) => events.map(({ result }) => stateOf(result.task)));
    expect(states).toEqual([['AUTH_REQUIRED'], ['REJECTED']]);
    expect(agent.timesReceived('no')).toBe(0);
  });
});

it('answers a stranger with 401 where that is set', async () => {
  const answer = await rpc({ baseUrl: replica.baseUrl }, 'SendMessage', {
    message: messageOf('a'),
  });
  expect(answer).toMatchObject({ status: 401, error: { code: -32000 } });
});

it('refuses a stream past the limit, and takes one again when another has closed', async () => {
  const { id } = await send(pairing, 'ask');
  const open = [await subscribe(replica, id), await subscribe(replica, id)];
  expect(await rpc(replica, 'SubscribeToTask', { id })).toMatchObject({
    status: 503,
    error: { message: expect.stringContaining('HANDFAST_MAX_STREAMS') },
  });
  expect(await (await fetch(replicaMetrics)).text()).toMatch(
    /^handfast_shed_requests_total\{.*limit="HANDFAST_MAX_STREAMS".*\} 1$/m,
  );
  open[0].close();
  await eventually(async () => (await subscribe(replica, id)).response.status).toBe(200);
});

it('goes on with streams, pushes and a half-made call when the tasks service is killed', async () => {
  let isUp = false;
  const pushed: string[] = [];
  const receiver = await listen((request, response) => {
    pushed.push(isUp ? 'taken' : 'refused');
    request.resume();
    response.writeHead(isUp ? 200 : 503).end();
  });
  const text = `hold ${randomUUID()}`;
  const opened = await stream(pairing, text);
  await opened.read(() => chunksOf(opened.events).length > 0);
  await send(pairing, 'fail', { taskPushNotificationConfig: { url: receiver.url } });
  await eventually(
    async () => (await deployment.sql('select from tasks.pushes where attempts > 0')).length,
  ).toBe(1);

  // With the log locked, this call is decided but its task is never committed.
  const lock = await deployment.session();
  await lock.query('begin; select from tasks.log_head for update');
  const own = await deployment.connect(pairing.callee);
  const params = { message: messageOf(`mirror ${randomUUID()}`) };
  const lost = rpc(own, 'SendMessage', params);
  const decisions = () => deployment.records({ connection: own.connectionId, kind: 'decision' });
  await eventually(decisions).toHaveLength(1);
  await tasks.end('SIGKILL');
  // Postgres would otherwise finish the statement that the dead process had begun.
  await deployment.sql(
    "select pg_terminate_backend(pid, 5000) from pg_stat_activity where application_name = 'handfast-tasks'",
  );
  await lock.end();
  isUp = true;
  await deployment.serve(['tasks']);

  const { task } = (await rpc(own, 'SendMessage', params)).result;
  expect(stateOf(await getTask(own, task.id))).toBe('COMPLETED');
  expect((await decisions()).map(({ data }) => data.taskId)).toEqual([task.id]);
  expect(agent.timesReceived(params.message.parts[0].text)).toBe(1);
  expect((await lost).status).toBe(503);

  agent.release(text);
  expect(chunksOf(await opened.read())).toEqual(['before', 'after']);
  await eventually(() => pushed, { timeout: 40_000 }).toContain('taken');
  await receiver.stop();
}, 120_000);
