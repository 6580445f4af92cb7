import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { adminOf, type Pairing } from '../support/admin.ts';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { eventually } from '../support/eventually.ts';
import { listen } from '../support/listener.ts';
import { messageOf, post, requestOf, rpc, send } from '../support/rpc.ts';
import { startReceiver } from './receiver.ts';
import { type ScriptedAgent, startScriptedAgent } from './scripted-agent.ts';

let gateway: Deployment;
let agent: ScriptedAgent;
let pairing: Pairing;
const receivers: { stop(): Promise<void> }[] = [];

beforeAll(async () => {
  [gateway, agent] = await Promise.all([
    startDeployment({
      HANDFAST_PUSH_ATTEMPTS: '3',
      // The rest of loopback stands for the addresses that are not allowed.
      HANDFAST_REMOTE_ALLOW_LIST: '127.0.0.1',
    }),
    startScriptedAgent(),
  ]);
  await gateway.serve(['all']);
  await gateway.ready();
  pairing = await gateway.pair(agent.url);
});
afterAll(() => Promise.all([gateway, agent, ...receivers].map((server) => server.stop())));

async function receiver(answer?: Parameters<typeof startReceiver>[0]) {
  const started = await startReceiver(answer);
  receivers.push(started);
  return started;
}

const sendWith = (target: Pairing, text: string, taskPushNotificationConfig: object) =>
  send(target, text, { taskPushNotificationConfig });

/** Waits for the deliveries of the task's config to end, and says why they did. */
async function endOf(taskId: string) {
  const ends = async () =>
    (await gateway.api(`/v1/tasks/${taskId}`)).events.filter(
      ({ type }: any) => type === 'PushEnded',
    );
  await eventually(ends).not.toEqual([]);
  return (await ends())[0].data.reason;
}

const gist = ({ body }: any) =>
  body.artifactUpdate?.artifact.parts[0].text ?? body.statusUpdate.status.state.slice(11);

describe.concurrent('push notifications', () => {
  it('bring each update in order, with secrets that are stored encrypted', async () => {
    const { url, posts } = await receiver();
    const [token, credentials] = [randomUUID(), randomUUID()];
    const authentication = { scheme: 'Bearer', credentials };
    const task = await sendWith(pairing, 'chunks', { url, token, authentication });

    expect(await endOf(task.id)).toBe('delivered');
    expect(posts.map(gist).filter((word) => word !== 'WORKING')).toEqual([
      'one',
      'two',
      'three',
      'COMPLETED',
    ]);
    expect(posts.at(-1)).toMatchObject({
      headers: {
        'content-type': 'application/a2a+json',
        authorization: `Bearer ${credentials}`,
        'x-a2a-notification-token': token,
      },
      body: { statusUpdate: { taskId: task.id, contextId: task.contextId } },
    });
    const { result } = await rpc(pairing, 'ListTaskPushNotificationConfigs', { taskId: task.id });
    expect(result.configs).toEqual([
      { id: task.id, taskId: task.id, url, token, authentication: { scheme: 'Bearer' } },
    ]);
    const stored = JSON.stringify(
      await gateway.sql(
        'select data, body from tasks.events left join tasks.contents using (position)',
      ),
    );
    expect(stored).toContain(task.id);
    for (const secret of [url, token, credentials]) expect(stored).not.toContain(secret);
  });

  it('bring the whole task to a 0.3 receiver', async () => {
    const { url, posts } = await receiver();
    const message = { ...messageOf('chunks'), role: 'user' };
    const authentication = { schemes: ['Basic'], credentials: 'YTpi' };
    const params = { message, configuration: { pushNotificationConfig: { url, authentication } } };
    const { result: task } = await post(pairing, requestOf('message/send', params), {});

    await endOf(task.id);
    expect(posts.at(-1)).toMatchObject({
      headers: { 'content-type': 'application/json', authorization: 'Basic YTpi' },
      body: task,
    });
  });

  it('are tried again, and lose nothing', async () => {
    const { url, posts } = await receiver((count) => [count < 2 ? 500 : 204]);
    expect(await endOf((await sendWith(pairing, 'fail', { url })).id)).toBe('delivered');
    expect(posts.slice(1, 3).map(({ body }) => body)).toEqual([posts[0].body, posts[0].body]);
    expect(gist(posts.at(-1))).toBe('FAILED');
  });

  it('follow no redirect, and are given up in the end', async () => {
    const elsewhere = await receiver();
    const { url, posts } = await receiver(() => [307, { location: elsewhere.url }]);
    expect(await endOf((await sendWith(pairing, 'fail', { url })).id)).toBe('attempts_exhausted');
    expect([posts.length, elsewhere.posts.length]).toEqual([3, 0]);
  });

  it('stop on revocation', async () => {
    const own = await gateway.connect(pairing.callee);
    const { url, posts } = await receiver();
    const text = `hold ${randomUUID()}`;
    const { id } = await send(own, text, {
      returnImmediately: true,
      taskPushNotificationConfig: { url },
    });
    await eventually(() => posts.map(gist)).toContain('before');

    await gateway.api(`/v1/connections/${own.connectionId}/revoke`, {});
    agent.release(text);
    expect(await endOf(id)).toBe('access_ended');
    expect(gist(posts.at(-1))).toBe('before');
  });

  it('stop for a config that is deleted, and move with one that is replaced', async () => {
    const [deleted, replaced, kept] = [await receiver(), await receiver(), await receiver()];
    const { id: taskId } = await send(pairing, 'ask');
    const set = (id: string, { url }: any) =>
      rpc(pairing, 'CreateTaskPushNotificationConfig', { taskId, id, url });
    await Promise.all([set('a', deleted), set('b', replaced)]);
    await set('b', kept);
    await rpc(pairing, 'DeleteTaskPushNotificationConfig', { taskId, id: 'a' });

    await rpc(pairing, 'SendMessage', { message: messageOf('mirror', { taskId }) });
    await eventually(() => kept.posts.map(gist)).toContain('COMPLETED');
    expect([deleted.posts, replaced.posts]).toEqual([[], []]);
  });

  it.each([
    ['http://127.0.0.2:1/', 'HANDFAST_REMOTE_ALLOW_LIST'],
    ['http://0x7f000002:1/', 'HANDFAST_REMOTE_ALLOW_LIST'],
    ['http://[::1]:1/', 'HANDFAST_REMOTE_ALLOW_LIST'],
    ['http://user:secret@127.0.0.1:1/', 'credentials'],
    ['receiver', 'http://'],
  ])('are refused for %s when it is registered', async (url, words) => {
    const { id: taskId } = await send(pairing, 'ask');
    const text = `mirror ${randomUUID()}`;
    const configuration = { taskPushNotificationConfig: { url } };
    const answers = [
      await rpc(pairing, 'CreateTaskPushNotificationConfig', { taskId, url }),
      await rpc(pairing, 'SendMessage', { message: messageOf(text), configuration }),
    ];
    for (const { error } of answers)
      expect(error).toMatchObject({ code: -32602, message: expect.stringContaining(words) });
    expect(agent.timesReceived(text)).toBe(0);
  });

  it('go to at most ten receivers of a task', async () => {
    const { url } = await receiver();
    const { id: taskId } = await send(pairing, 'ask');
    const answers = await Promise.all(
      Array.from({ length: 11 }, () =>
        rpc(pairing, 'CreateTaskPushNotificationConfig', { taskId, url }),
      ),
    );
    expect(answers.flatMap(({ error }) => error?.message ?? [])).toEqual([
      expect.stringContaining('at most 10'),
    ]);
  });
});

it("holds a channel's URL to the same addresses if an owner gave it", async () => {
  const inside = await listen((_, response) => response.end(), { host: '127.0.0.2' });
  receivers.push(inside);
  const { key } = await gateway.api('/v1/api-keys', { role: 'owner', owner: pairing.callee });
  const owner = adminOf(gateway.adminUrl, key);
  const channel = { format: 'slack', url: inside.url, owner: pairing.callee };
  await owner.api('/v1/channels/inside', channel);
  const { body } = await owner.request('/v1/channels/inside/test', {});
  expect(body.error.message).toContain('HANDFAST_REMOTE_ALLOW_LIST');
  await gateway.api('/v1/channels/inside', channel);
  expect(await owner.api('/v1/channels/inside/test', {})).toMatchObject({ status: 'healthy' });
});
