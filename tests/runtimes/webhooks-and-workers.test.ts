import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { freePort } from '@handfast/local-servers';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { getTask, messageOf, rpc, send, stateOf, textOf } from '../support/rpc.ts';
import {
  callBack,
  host,
  hostWorker,
  library,
  NOW,
  postJson,
  reaches,
  runExample,
  sendAsRfc0005,
  startWebhook,
} from './support.ts';

let gateway: SharedGateway;
const servers: { stop(): Promise<unknown> }[] = [];

beforeAll(async () => {
  gateway = await sharedGateway();
});
afterAll(() => Promise.all(servers.map((server) => server.stop())));

async function webhook(answer: Parameters<typeof startWebhook>[0], declarations: object = {}) {
  const hook = await startWebhook(answer);
  servers.push(hook);
  return { hook, pairing: await host(gateway, { webhook: hook.url, ...declarations }) };
}

function work(key: string, handler: Parameters<typeof library.runWorker>[1], concurrency?: number) {
  const stopping = new AbortController();
  const options = { gateway: gateway.publicUrl, key, concurrency, signal: stopping.signal };
  const done = library.runWorker({ ...options, onError() {} }, handler).catch((error) => error);
  servers.push({ stop: () => (stopping.abort(), done) });
  return { done };
}

const says = (body: object) => (response: ServerResponse) => response.end(JSON.stringify(body));
const later = (response: ServerResponse) => response.writeHead(202).end();
const health = ({ callee }: { callee: string }) => gateway.api(`/v1/runtimes/${callee}`);

describe.concurrent('a webhook', () => {
  it('gets an ARP request with its credential, and answers at once', async ({ expect }) => {
    const answer = says({ type: 'https://didcomm.org/arp/1.0/response', body: { text: 'pong' } });
    const { hook, pairing } = await webhook(answer, { credential: 'Bearer s3cret' });
    const parts = [{ text: 'ping' }, { data: { n: 1 } }];
    const message = messageOf('', { parts, contextId: 'thread' });
    const { task } = (await rpc(pairing, 'SendMessage', { message })).result;

    expect([stateOf(task), textOf(task)]).toEqual(['COMPLETED', 'pong']);
    expect(hook.headers[0].authorization).toBe('Bearer s3cret');
    expect(hook.requests).toMatchObject([
      {
        type: 'https://didcomm.org/arp/1.0/request',
        to: [pairing.did],
        thid: 'thread',
        body: {
          text: 'ping',
          parts,
          connection_id: pairing.connectionId,
          a2a: { taskId: task.id },
        },
      },
    ]);
  });

  it.for<[string, (response: ServerResponse) => unknown, string, string?]>([
    ['plain text', (r) => r.setHeader('content-type', 'text/plain').end('hi'), 'COMPLETED'],
    ['a denial', says({ decision: 'deny', reason: 'No.' }), 'REJECTED'],
    ['other JSON', says({ ok: true }), 'FAILED', 'runtime_invalid'],
    ['a redirect', (r) => r.writeHead(302, { location: '/' }).end(), 'FAILED', 'runtime_invalid'],
    ['by hanging up', (r) => r.destroy(), 'FAILED', 'outcome_unknown'],
  ])('may answer %s, and is asked once', async ([, answer, state, reason], { expect }) => {
    const { hook, pairing } = await webhook(answer);
    const task = await send(pairing, 'hello');
    expect([stateOf(task), task.metadata.reason, hook.requests.length]).toEqual([state, reason, 1]);
  });

  it('is asked again after a broken connection if it is idempotent, but not for ever', async ({
    expect,
  }) => {
    const { hook, pairing } = await webhook(
      (response, earlier) => (earlier === 1 ? says({ text: 'ok' })(response) : response.destroy()),
      { idempotent: true },
    );
    expect(textOf(await send(pairing, 'hello'))).toBe('ok');
    expect(hook.requests[1].id).toBe(hook.requests[0].id);
    expect((await send(pairing, 'again')).metadata.reason).toBe('outcome_unknown');
    expect(hook.requests).toHaveLength(2 + 4);
  });

  it('answers later, with a token that is good for one turn', async ({ expect }) => {
    const { hook, pairing } = await webhook(later);
    const task = await sendAsRfc0005(pairing, 'first');
    expect(stateOf(task)).toBe('SUBMITTED');
    const waiting = send(pairing, 'second');
    await eventually(() => hook.requests).toHaveLength(2);
    const [first, second] = hook.requests;

    const crossed = await postJson(first.body.callback.url, second.body.callback.token, {
      text: 'x',
    });
    expect(crossed.status).toBe(404);
    expect((await callBack(first, { txet: 'x' })).body.error.message).toMatch(/one of text/);
    await callBack(second, { text: 'for the second' });
    expect(textOf(await waiting)).toBe('for the second');

    await callBack(first, { state: 'Input_Required', text: 'Which?' });
    expect(stateOf(await getTask(pairing, task.id))).toBe('INPUT_REQUIRED');
    await rpc(pairing, 'SendMessage', {
      message: messageOf('that', { taskId: task.id }),
      configuration: NOW,
    });
    await eventually(() => hook.requests).toHaveLength(3);
    expect((await callBack(first, { text: 'stale' })).status).toBe(409);
    await callBack(hook.requests[2], { result: { sum: 3 } });
    expect((await getTask(pairing, task.id)).artifacts[0].parts).toEqual([{ data: { sum: 3 } }]);
  });

  it('runs as in the example', async ({ expect, onTestFinished }) => {
    const port = await freePort();
    const pairing = await host(gateway, { webhook: `http://127.0.0.1:${port}` });
    const env = { GATEWAY: gateway.publicUrl, AGENT_DID: pairing.did, PORT: `${port}` };
    await runExample('webhook.mjs', env, onTestFinished).listening();
    expect(textOf(await send(pairing, 'now'))).toBe('NOW');
    expect(textOf(await send(pairing, 'later on'))).toBe('LATER ON');
  });
});

describe.concurrent('a worker', () => {
  it('finds the tasks that waited for it, as in the example', async ({
    expect,
    onTestFinished,
  }) => {
    const pairing = await hostWorker(gateway);
    const task = await sendAsRfc0005(pairing, 'one two three');
    expect(stateOf(task)).toBe('SUBMITTED');
    expect(await health(pairing)).toMatchObject({ status: 'offline', waiting: 1 });
    const { items } = await gateway.api('/v1/runtimes?kind=worker&status=offline');
    expect(items.map(({ name }: any) => name)).toContain(pairing.callee);
    expect(new Set(items.map(({ kind, status }: any) => `${kind} ${status}`)).size).toBe(1);

    runExample(
      'worker.mjs',
      { GATEWAY: gateway.publicUrl, WORKER_KEY: pairing.key },
      onTestFinished,
    );
    expect(textOf(await reaches(pairing, task.id, 'COMPLETED'))).toMatch(/sent 3 words/);
    expect(textOf(await send(pairing, 'one two'))).toMatch(/sent 2 words/);
    expect(await health(pairing)).toMatchObject({ status: 'healthy', waiting: 0 });
  });

  it('shares tasks with others, each being handled once and within its concurrency', async ({
    expect,
  }) => {
    const pairing = await hostWorker(gateway);
    const handled: string[] = [];
    let [running, most] = [0, 0];
    for (let n = 0; n < 3; n += 1) {
      work(
        pairing.key,
        async ({ body }, { progress }) => {
          most = Math.max(most, (running += 1));
          handled.push(body.text);
          await progress('On it.');
          running -= 1;
          return body.text;
        },
        2,
      );
    }
    const texts = Array.from({ length: 24 }, (_, n) => `task ${n}`);
    expect((await Promise.all(texts.map((text) => send(pairing, text)))).map(textOf)).toEqual(
      texts,
    );
    expect(handled.toSorted()).toEqual(texts.toSorted());
    expect(most).toBeLessThanOrEqual(6);
  });

  it('hears of a cancel, and keeps its errors to itself', async ({ expect }) => {
    const pairing = await hostWorker(gateway);
    let signal: AbortSignal | undefined;
    work(pairing.key, async ({ body }, context) => {
      if (body.text === 'throw') throw new Error('password is hunter2');
      await once((signal = context.signal), 'abort');
    });
    const failed = await send(pairing, 'throw');
    expect([stateOf(failed), textOf(failed)]).toEqual(['FAILED', 'The agent failed.']);

    const { id } = await send(pairing, 'wait', NOW);
    await eventually(() => signal?.aborted).toBe(false);
    await rpc(pairing, 'CancelTask', { id });
    await eventually(() => signal?.aborted).toBe(true);
  });

  it("can touch no other agent's turns, and nothing once its key is revoked", async ({
    expect,
  }) => {
    const [ours, theirs] = await Promise.all([hostWorker(gateway), hostWorker(gateway)]);
    const at = (path: string) => `${gateway.publicUrl}/worker/${path}`;
    await sendAsRfc0005(theirs, 'secret');
    const [{ turn }] = (await postJson(at('poll'), theirs.key, {})).body.assignments;
    expect((await postJson(at(`turns/${turn}`), ours.key, { text: 'x' })).status).toBe(404);
    expect((await postJson(at('poll'), gateway.token, {})).status).toBe(403);

    const { done } = work(ours.key, () => 'handled');
    expect(textOf(await send(ours, 'before'))).toBe('handled');
    await gateway.api(`/v1/api-keys/${ours.keyId}/revoke`, {});
    const { id } = await send(ours, 'after', NOW);
    expect((await done).message).toMatch(/revoked/);
    expect(stateOf(await getTask(ours, id))).toBe('SUBMITTED');
  });

  it('is not given what waited on a connection that has been revoked', async ({ expect }) => {
    const pairing = await hostWorker(gateway);
    await sendAsRfc0005(pairing, 'too late');
    await gateway.api(`/v1/connections/${pairing.connectionId}/revoke`, {});
    const poll = await postJson(`${gateway.publicUrl}/worker/poll`, pairing.key, {});
    expect(poll.body.assignments).toEqual([]);
    await eventually(() => health(pairing)).toMatchObject({ waiting: 0, running: 0 });
  });

  it('leaves its waiting tasks to the runtime that replaces it', async ({ expect }) => {
    const pairing = await hostWorker(gateway);
    const { id } = await sendAsRfc0005(pairing, 'hello');
    const hook = await startWebhook(says({ text: 'moved' }));
    servers.push(hook);
    await gateway.api(`/v1/agents/${pairing.callee}/refresh`, { webhook: hook.url });
    expect(textOf(await reaches(pairing, id, 'COMPLETED'))).toBe('moved');
  });
});
