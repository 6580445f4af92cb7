import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { connect } from 'node:net';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { callBack, host, hostWorker, NOW, postJson, startWebhook } from '../runtimes/support.ts';
import { type Deployment, startDeployment } from '../support/deployment.ts';
import { eventually } from '../support/eventually.ts';
import { messageOf, requestOf, rpc, send, stateOf, type Target } from '../support/rpc.ts';
import { type SdkAgent, startSdkAgent } from '../support/sdk-agent.ts';

const MIB = 2 ** 20;
const MAX_OPEN = 16;

let site: Deployment;
let agent: SdkAgent;
let quiet;

beforeAll(async () => {
  const limits = {
    HANDFAST_MAX_OPEN_REQUESTS: `${MAX_OPEN}`,
    HANDFAST_MAX_OPEN_SIZE: '8MiB',
    HANDFAST_MAX_STREAMS: '4',
    HANDFAST_MAX_RUNNING_SIZE: '48MiB',
  };
  [site, agent] = await Promise.all([startDeployment(limits), startSdkAgent()]);
  await site.serve(['all']);
  quiet = await site.pair(agent.url);
});
afterAll(() => Promise.all([site.stop(), agent.stop()]));

const attempt = (to: Target, message = messageOf('hello')) => rpc(to, 'SendMessage', { message });

async function expectOthersServed() {
  expect(stateOf(await send(quiet, 'hello'))).toBe('COMPLETED');
  expect((await fetch(`${quiet.baseUrl}.well-known/agent-card.json`)).status).toBe(200);
}

/** Sends messages on which the agent works until the test ends. */
async function hold(to: Target, count: number, { bytes = 0 } = {}) {
  const texts = Array.from({ length: count }, () => `hold ${crypto.randomUUID()}`);
  const answers = texts.map((text) => {
    const message = messageOf(text, { parts: [{ text }, { text: 'x'.repeat(bytes + 1) }] });
    return attempt(to, message);
  });
  onTestFinished(() => (texts.forEach(agent.release), Promise.all(answers)));
  const refusals = [];
  for (const answer of answers) void answer.then(({ error }) => error && refusals.push(error));
  await eventually(() => refusals.length > 0 || texts.every(agent.isHolding)).toBe(true);
  expect(refusals).toEqual([]);
}

/** Posts a body, less its last `unsent` bytes, and gives the status. It reads nothing more. */
async function statusOfStalled({ baseUrl, bearer }: Target, body: string, unsent = 0) {
  const { port, pathname } = new URL(`${baseUrl}a2a`);
  const socket = connect(Number(port), '127.0.0.1').on('error', () => {});
  onTestFinished(() => void socket.destroy());
  const head = [
    `POST ${pathname} HTTP/1.1\r\nhost: a\r\ncontent-type: application/json\r\na2a-version: 1.0`,
    ...(bearer ? [`authorization: Bearer ${bearer}`] : []),
    `content-length: ${body.length + unsent}\r\n\r\n`,
  ];
  socket.write(head.join('\r\n') + body);
  await once(socket, 'readable');
  return Number(String(socket.read(12)).slice(9));
}

it("refuses strangers' uploads that never finish, and serves the rest", async () => {
  const refused: number[] = [];
  for (let count = 0; count < 30; count += 1) {
    statusOfStalled({ baseUrl: quiet.baseUrl }, 'x'.repeat(MIB), 1).then(
      (status) => refused.push(status),
      () => refused.push(503),
    );
  }
  await eventually(() => refused.length).toBeGreaterThan(25);
  await expectOthersServed();
  expect(stateOf(await send({ baseUrl: quiet.baseUrl }, 'hello'))).toBe('AUTH_REQUIRED');
});

it.each([
  ['HANDFAST_MAX_OPEN_REQUESTS', MAX_OPEN, 0],
  ['HANDFAST_MAX_OPEN_SIZE', 3, 3 * MIB],
])('refuses only the connection that fills %s, in any spelling', async (limit, count, bytes) => {
  const heavy = await site.connect(quiet.callee);
  await hold(heavy, count, { bytes });
  const respelt = Buffer.from(` ${Buffer.from(heavy.bearer, 'base64url').toString()}`);
  for (const bearer of [heavy.bearer, respelt.toString('base64url')]) {
    const { status, error } = await attempt({ ...heavy, bearer });
    expect([status, error.message]).toEqual([503, expect.stringContaining(limit)]);
  }
  await expectOthersServed();
});

it("counts an agent key's calls with its connection's, and a forged token's with neither", async () => {
  const heavy = await site.connect(quiet.callee);
  const { key } = await site.api('/v1/api-keys', { role: 'agent', agent: heavy.caller });
  const baseUrl = `${site.publicUrl}/id/${heavy.caller}/peers/${quiet.callee}/`;
  await hold({ baseUrl, bearer: key }, MAX_OPEN);
  expect((await attempt(heavy)).status).toBe(503);

  const token = JSON.parse(Buffer.from(heavy.bearer, 'base64url').toString());
  const forged = Buffer.from(JSON.stringify({ ...token, purpose: 'other' })).toString('base64url');
  expect(stateOf(await send({ ...heavy, bearer: forged }, 'hello'))).toBe('AUTH_REQUIRED');
});

it('refuses the readers of a large task who do not read, and serves the rest', async () => {
  const heavy = await site.connect(quiet.callee);
  const { id } = await send(heavy, 'x'.repeat(4 * MIB));
  const read = JSON.stringify(requestOf('GetTask', { id }));
  const statuses = await Promise.all(Array.from({ length: 6 }, () => statusOfStalled(heavy, read)));
  expect(statuses).toContain(200);
  expect(statuses.filter((status) => status === 503).length).toBeGreaterThan(2);
  await expectOthersServed();
});

it('gives a quiet connection a stream when another has them all', async () => {
  const heavy = await site.connect(quiet.callee);
  const follow = async (to) =>
    statusOfStalled(
      to,
      JSON.stringify(requestOf('SubscribeToTask', { id: (await send(to, 'ask')).id })),
    );
  const statuses = [];
  for (const to of [heavy, heavy, heavy, heavy, heavy, quiet]) statuses.push(await follow(to));
  expect(statuses).toEqual([200, 200, 200, 200, 503, 200]);
});

it("takes a webhook's callback and a worker's poll while strangers are refused", async () => {
  const hook = await startWebhook((response) => response.writeHead(202).end());
  onTestFinished(hook.stop);
  const [hooked, worker] = [await host(site, { webhook: hook.url }), await hostWorker(site)];
  await send(hooked, 'answer later', NOW);
  await eventually(() => hook.requests).toHaveLength(1);
  const { url } = hook.requests[0].body.callback;

  // Strangers' refusals wait to be recorded, and so stay open.
  const blocker = await site.session();
  await blocker.query('begin; select from policy.log_head for update');
  const strangers = Array.from({ length: MAX_OPEN }, () => attempt({ baseUrl: hooked.baseUrl }));
  expect((await Promise.race(strangers)).status).toBe(503);
  const answers = await Promise.all([
    postJson(url, 'a wrong token', { text: 'done' }),
    callBack(hook.requests[0], { text: 'done' }),
    postJson(`${site.publicUrl}/worker/poll`, worker.key, {}),
  ]);
  await blocker.end();
  await Promise.all(strangers);
  expect(answers.map(({ status }) => status)).toEqual([503, 200, 200]);
});

it('counts replies as they arrive, and ends those that outgrow the share', async () => {
  const responses: ServerResponse[] = [];
  const hook = await startWebhook((response) => {
    if (responses.push(response) < 4) return;
    for (const unending of responses) unending.write(Buffer.alloc(10 * MIB, ' '));
  });
  onTestFinished(hook.stop);
  const heavy = await host(site, { webhook: hook.url });
  const sends = [1, 2, 3, 4].map(() => send(heavy, 'say too much'));
  expect((await Promise.race(sends)).metadata.reason).toBe('task_too_large');
  await expectOthersServed();
  await site.api(`/v1/connections/${heavy.connectionId}/revoke`, {});
  await Promise.all(sends);
});

it('ends a task that callbacks grow past the share', async () => {
  const hook = await startWebhook((response) => response.writeHead(202).end());
  onTestFinished(hook.stop);
  const heavy = await host(site, { webhook: hook.url });
  for (const text of ['a', 'b', 'c', 'd', 'e']) await send(heavy, text, NOW);
  const last = send(heavy, 'last');
  await eventually(() => hook.requests).toHaveLength(6);
  for (const request of hook.requests)
    await callBack(request, { state: 'working', text: 'x'.repeat(5 * MIB) });
  expect((await last).metadata.reason).toBe('task_too_large');
  await site.api(`/v1/connections/${heavy.connectionId}/revoke`, {});
});

it('sheds a message before it is decided, so that it spends no quota', async () => {
  const obligations = [{ type: 'rate_limit', params: { max: 3, window: 'hour' } }];
  // Not the SDK's agent: it repeats the message to each poll, which counts too.
  const hook = await startWebhook((response, earlier) =>
    earlier < 2 ? response.writeHead(202).end() : response.end(JSON.stringify({ text: 'done' })),
  );
  onTestFinished(hook.stop);
  const heavy = await host(site, { webhook: hook.url }, { obligations });
  for (const letter of ['a', 'b']) await send(heavy, letter.repeat(6 * MIB), NOW);
  await eventually(() => hook.requests.length).toBe(2);
  for (const { error } of [await attempt(heavy), await attempt(heavy)])
    expect(error.message).toContain('HANDFAST_MAX_RUNNING_SIZE');
  await expectOthersServed();

  for (const request of hook.requests) await callBack(request, { text: 'done' });
  await eventually(async () => stateOf((await attempt(heavy)).result?.task)).toBe('COMPLETED');
});

it("judges by today's rules a repeat whose turn was never committed, and charges it once", async () => {
  const obligations = [{ type: 'rate_limit', params: { max: 1, window: 'hour' } }];
  const caller = await site.pair(agent.url, { obligations });
  const message = messageOf('allowed, and then lost');
  await site.sql('alter table tasks.contents add constraint broken check (false) not valid');
  const lost = await attempt(caller, message);
  await site.sql('alter table tasks.contents drop constraint broken');
  expect(lost.error).toBeDefined();

  const forbid = (when: string) =>
    site.api('/v1/guardrails/late', {
      source: `forbid (principal, action, resource) when { ${when} };`,
      agent: caller.callee,
    });
  await forbid('true');
  expect((await attempt(caller, message)).result.task.metadata.reason).toBe('guardrail_denied');
  expect(agent.texts()).not.toContain(message.parts[0].text);

  await forbid('false');
  const { task } = (await attempt(caller, message)).result;
  expect(stateOf(task)).toBe('COMPLETED');
  expect(stateOf(await send(caller, 'over the quota'))).toBe('REJECTED');
  await forbid('true');
  expect((await attempt(caller, message)).result.task.id).toBe(task.id);
});
