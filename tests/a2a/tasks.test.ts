import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Pairing } from '../support/admin.ts';
import { eventually } from '../support/eventually.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import {
  getTask,
  messageOf,
  post,
  requestOf,
  rpc,
  send,
  stateOf,
  type Target,
} from '../support/rpc.ts';
import { type ScriptedAgent, startScriptedAgent } from './scripted-agent.ts';

let gateway: SharedGateway;
let agent: ScriptedAgent;
let pairing: Pairing;

beforeAll(async () => {
  [gateway, agent] = await Promise.all([sharedGateway(), startScriptedAgent()]);
  pairing = await gateway.pair(agent.url);
});
afterAll(() => agent.stop());

async function rest({ baseUrl, bearer }: Target, route: string, body?: object, headers = {}) {
  const [method, path] = route.split(' ');
  const response = await fetch(`${baseUrl}a2a${path}`, {
    method,
    headers: {
      authorization: `Bearer ${bearer}`,
      'content-type': 'application/a2a+json',
      ...headers,
    },
    ...(method === 'POST' && { body: body && JSON.stringify(body) }),
  });
  return {
    status: response.status,
    type: response.headers.get('content-type'),
    body: (await response.json()) as any,
  };
}

describe.concurrent("another connection's task", () => {
  const url = 'http://127.0.0.1:1/';
  const follow = (taskId: string) => ({ message: messageOf('mirror intruder', { taskId }) });
  const config = (taskId: string) => ({ taskId, id: 'mine', url });
  const CONFIGS = '/tasks/ID/pushNotificationConfigs';

  it.each<[string, string, (id: string) => object]>([
    ['SendMessage', 'POST /message:send', follow],
    ['SendStreamingMessage', 'POST /message:stream', follow],
    ['GetTask', 'GET /tasks/ID', (id) => ({ id })],
    ['CancelTask', 'POST /tasks/ID:cancel', (id) => ({ id })],
    ['SubscribeToTask', 'GET /tasks/ID:subscribe', (id) => ({ id })],
    ['CreateTaskPushNotificationConfig', `POST ${CONFIGS}`, config],
    ['GetTaskPushNotificationConfig', `GET ${CONFIGS}/mine`, config],
    ['ListTaskPushNotificationConfigs', `GET ${CONFIGS}`, config],
    ['DeleteTaskPushNotificationConfig', `DELETE ${CONFIGS}/mine`, config],
  ])('is to %s like one that never was', async (method, route, paramsOf) => {
    const task = await send(pairing, 'ask');
    // A task that only waits has no update, so nothing is posted to this address.
    await rpc(pairing, 'CreateTaskPushNotificationConfig', config(task.id));
    const { events } = await gateway.api(`/v1/tasks/${task.id}`);
    const reversed = {
      bearer: pairing.bearer,
      baseUrl: `${gateway.publicUrl}/id/${pairing.caller}/`,
    };

    for (const outsider of [await gateway.connect(pairing.callee), reversed]) {
      const ask = async (id: string) => [
        (await rpc(outsider, method, paramsOf(id))).error,
        await rest(outsider, route.replace('ID', id), paramsOf(id)),
      ];
      const answers = await ask(task.id);
      expect(answers).toMatchObject([{ code: -32001 }, { status: 404 }]);
      expect(answers).toEqual(await ask(randomUUID()));
      expect((await rpc(outsider, 'ListTasks')).result).toMatchObject({ tasks: [], totalSize: 0 });
    }
    expect((await gateway.api(`/v1/tasks/${task.id}`)).events).toEqual(events);
  });
});

describe.concurrent('a repeated message', () => {
  it('gets the first task, however many race', async () => {
    const text = `hold ${randomUUID()}`;
    const params = { message: messageOf(text) };
    const racing = Array.from({ length: 8 }, () => rpc(pairing, 'SendMessage', params));
    await eventually(() => agent.timesReceived(text)).toBe(1);
    agent.release(text);

    const answers = [...(await Promise.all(racing)), await rpc(pairing, 'SendMessage', params)];
    expect(stateOf(answers[0].result.task)).toBe('COMPLETED');
    for (const { result } of answers) expect(result).toEqual(answers[0].result);
    expect(agent.timesReceived(text)).toBe(1);
  });

  it('is known as a later turn too, after its task has ended', async () => {
    const { id: taskId } = await send(pairing, 'ask');
    const params = { message: messageOf('mirror again', { taskId }) };
    const { result } = await rpc(pairing, 'SendMessage', params);
    expect((await rpc(pairing, 'SendMessage', params)).result).toEqual(result);
    expect(agent.timesReceived('mirror again')).toBe(1);
  });

  it('is new if its content or connection differs', async () => {
    const message = messageOf('mirror');
    const other = await gateway.connect(pairing.callee);
    const answers = await Promise.all([
      rpc(pairing, 'SendMessage', { message }),
      rpc(pairing, 'SendMessage', { message: { ...message, parts: [{ text: 'chunks' }] } }),
      rpc(other, 'SendMessage', { message }),
    ]);
    expect(new Set(answers.map(({ result }) => result.task.id)).size).toBe(3);
  });
});

describe('a list of tasks', () => {
  let own: Pairing;
  const made: any[] = [];
  const list = async (params: object) => (await rpc(own, 'ListTasks', params)).result;
  const idsOf = (tasks: any[]) => tasks.map(({ id }) => id);

  beforeAll(async () => {
    own = await gateway.connect(pairing.callee);
    for (const [index, text] of ['mirror', 'ask', 'fail', 'mirror', 'chunks'].entries()) {
      const message = messageOf(text, { contextId: `thread-${index % 2}` });
      made.unshift((await rpc(own, 'SendMessage', { message })).result.task);
    }
  });

  it('comes in pages, newest first', async () => {
    const first = await list({ pageSize: 3 });
    const second = await list({ pageSize: 3, pageToken: first.nextPageToken });
    expect(idsOf([...first.tasks, ...second.tasks])).toEqual(idsOf(made));
    expect(second).toMatchObject({ nextPageToken: '', pageSize: 3, totalSize: 5 });
    expect((await rpc(own, 'ListTasks', { pageToken: 'made-up' })).error.code).toBe(-32602);
  });

  it('is filtered by context, state and time', async () => {
    const found = async (params: object) => idsOf((await list(params)).tasks);
    expect(await found({ contextId: 'thread-1' })).toEqual(idsOf([made[1], made[3]]));
    expect(await found({ status: 'TASK_STATE_FAILED' })).toEqual([made[2].id]);
    expect(await found({ statusTimestampAfter: made[1].status.timestamp })).toEqual(
      idsOf(made.slice(0, 2)),
    );
  });

  it('has artifacts and history only as asked', async () => {
    expect((await list({})).tasks[0]).not.toHaveProperty('artifacts');
    const { body } = await rest(own, 'GET /tasks?pageSize=1&includeArtifacts=true&historyLength=0');
    expect(body.tasks).toEqual([{ ...made[0], history: undefined }]);
  });

  it('is there for operators, with each timeline but no content', async () => {
    const page = await gateway.api(`/v1/tasks?connection=${own.connectionId}&limit=4`);
    const next = await gateway.api(
      `/v1/tasks?connection=${own.connectionId}&cursor=${page.next_cursor}`,
    );
    expect(idsOf([...page.items, ...next.items])).toEqual(idsOf(made));

    const filter = ['--agent', own.callee, '--connection', own.connectionId, '--state', ' Failed'];
    const [{ items }, { stdout }] = await Promise.all([
      gateway.json('task', 'list', ...filter),
      gateway.run('task', 'show', made[2].id),
    ]);
    expect(idsOf(items)).toEqual([made[2].id]);
    expect(stdout).toMatch(
      new RegExp(
        `TaskSubmitted +decision ${made[2].metadata.record_id}\\n.*TaskFinished +failed`,
        's',
      ),
    );
    expect(JSON.stringify(await gateway.api(`/v1/tasks/${made[2].id}`))).not.toContain('It broke');
    expect((await gateway.api(`/v1/tasks/${made[2].id}?why=true`)).told).toContain('It broke');
    const asCaller = (filter: string) => gateway.api(`/v1/tasks?${filter}=${own.caller}`);
    expect(idsOf((await asCaller('party')).items)).toEqual(idsOf(made));
    expect((await asCaller('agent')).items).toEqual([]);
    expect((await gateway.request(`/v1/tasks/${randomUUID()}`)).status).toBe(404);
  });
});

describe.concurrent('HTTP+JSON', () => {
  it('answers in the newer media type only when asked to', async () => {
    const sent = (headers: object) =>
      rest(pairing, 'POST /message:send', { message: messageOf('mirror') }, headers);
    expect((await sent({})).type).toMatch(/^application\/json/);
    expect((await sent({ accept: 'application/a2a+json' })).type).toMatch(
      /^application\/a2a\+json/,
    );
  });

  it.each([
    ['GET /tasks/x', undefined, {}, 404, 'NOT_FOUND', 'TASK_NOT_FOUND'],
    ['GET /tasks?pageSize=many', undefined, {}, 400, 'INVALID_ARGUMENT', 'INVALID_PARAMS'],
    [
      'GET /tasks',
      undefined,
      { 'a2a-version': '2.0' },
      400,
      'FAILED_PRECONDITION',
      'VERSION_NOT_SUPPORTED',
    ],
    ['GET /tasks', undefined, { authorization: '' }, 401, 'UNAUTHENTICATED', 'UNAUTHENTICATED'],
    ['GET /message:send', undefined, {}, 404, 'NOT_FOUND', 'METHOD_NOT_FOUND'],
    [
      'POST /message:send',
      {},
      { 'content-type': 'text/plain' },
      415,
      'INVALID_ARGUMENT',
      'CONTENT_TYPE_NOT_SUPPORTED',
    ],
    [
      'POST /message:send',
      { padding: 'a'.repeat(11 * 2 ** 20) },
      {},
      413,
      'INVALID_ARGUMENT',
      'INVALID_REQUEST',
    ],
  ])('refuses %s in its own form (%#)', async (route, body, headers, code, status, reason) => {
    expect(await rest(pairing, route, body, headers)).toMatchObject({
      status: code,
      body: { error: { code, status, details: [{ reason, domain: 'a2a-protocol.org' }] } },
    });
  });

  it('finds a config whose id needs escaping', async () => {
    const { id: taskId } = await send(pairing, 'mirror');
    const configs = `/tasks/${taskId}/pushNotificationConfigs`;
    const { body } = await rest(pairing, `POST ${configs}`, {
      id: 'a/b:c %',
      url: 'http://127.0.0.1:1/',
    });
    expect((await rest(pairing, `GET ${configs}/${encodeURIComponent(body.id)}`)).body).toEqual(
      body,
    );
  });
});

it('carries a request of almost 10 MiB there and back', async () => {
  const raw = 'abcd'.repeat(2.49 * 2 ** 20);
  const message = messageOf('', { parts: [{ text: 'mirror' }, { raw }] });
  const { result } = await rpc(pairing, 'SendMessage', {
    message,
    configuration: { historyLength: 0 },
  });
  expect(result.task.artifacts[0].parts[1].raw === raw).toBe(true);
});

it('refuses a send that leaves out a required extension', async () => {
  const uri = 'urn:example:required';
  const demanding = await startScriptedAgent({ extensions: [{ uri, required: true }] });
  const own = await gateway.pair(demanding.url);
  const request = requestOf('SendMessage', { message: messageOf('mirror') });
  const { error } = await post(own, request);
  const { result } = await post(own, request, { 'a2a-version': '1.0', 'a2a-extensions': uri });
  await demanding.stop();
  expect(error).toMatchObject({ code: -32008, message: expect.stringContaining(uri) });
  expect(stateOf(await getTask(own, result.task.id))).toBe('COMPLETED');
});
