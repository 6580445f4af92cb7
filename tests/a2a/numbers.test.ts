import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { verifyAgain } from '../evidence/second-verifier.ts';
import { host, hostWorker, library } from '../runtimes/support.ts';
import { eventually } from '../support/eventually.ts';
import { exportOf } from '../support/evidence.ts';
import { listen } from '../support/listener.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { startMirror } from './mirror.ts';

// Everything here is compared as text, since JSON.parse would round it.
const ID = '9007199254740993';
const DATA = `{"id":${ID},"all":[-18446744073709551617,0.1234567890123456789,1e400],"text":"${ID}"}`;

let gateway: SharedGateway;
let mirror: Awaited<ReturnType<typeof startMirror>>;

beforeAll(async () => {
  [gateway, mirror] = await Promise.all([sharedGateway(), startMirror(DATA)]);
});
afterAll(() => mirror.stop());

async function ask(url, bearer, body?: string, version = '1.0') {
  const response = await fetch(url, {
    headers: {
      authorization: `Bearer ${bearer}`,
      'content-type': 'application/json',
      'a2a-version': version,
    },
    ...(body && { method: 'POST', body }),
  });
  return response.text();
}
const rpcOf = (method, params) =>
  `{"jsonrpc":"2.0","id":${ID},"method":"${method}","params":${params}}`;
const rpc = ({ baseUrl, bearer }, method, params) =>
  ask(`${baseUrl}a2a`, bearer, rpcOf(method, params));
const messageOf = (data, id: string = randomUUID()) =>
  `"message":{"messageId":"${id}","role":"ROLE_USER","parts":[{"data":${data}}]}`;
const send = (pairing, data, id?: string) =>
  rpc(pairing, 'SendMessage', `{${messageOf(data, id)}}`);
const taskIn = (answer) => JSON.parse(answer).result.task;
const outcomeOf = async (pairing, data) => taskIn(await send(pairing, data)).metadata.reason;

const NEW = `{"message":{"messageId":"m","role":"ROLE_USER","parts":[{"data":${DATA}}],"metadata":${DATA}},"metadata":${DATA}}`;
const OLD = NEW.replace('ROLE_USER', 'user').replace('{"data"', '{"kind":"data","data"');
const PROTO = NEW.replace(`"parts":[{"data":${DATA}}]`, `"content":[{"data":{"data":${DATA}}}]`);

it.each([
  ['1.0', 'a2a', rpcOf('SendMessage', NEW)],
  ['1.0', 'a2a', rpcOf('SendStreamingMessage', NEW)],
  ['1.0', 'a2a', rpcOf('message/send', NEW)],
  ['0.3', 'a2a', rpcOf('message/send', OLD)],
  ['0.3', 'a2a', rpcOf('message/stream', OLD)],
  ['1.0', 'a2a/message:send', NEW],
  ['1.0', 'a2a/message:stream', NEW],
  ['0.3', 'a2a/v1/message:send', PROTO],
])('carries numbers both ways in %s at %s (%#)', async (version, path, body) => {
  const { baseUrl, bearer } = await gateway.pair(mirror.url);
  const answer = await ask(baseUrl + path, bearer, body, version);
  expect(mirror.bodies.at(-1)?.split(DATA.slice(1, -1))).toHaveLength(4);
  expect(answer).toContain(`"data":${DATA}`);
  expect(answer).toContain(`"metadata":${DATA}`);
  expect(answer.includes(`"jsonrpc":"2.0","id":${ID},`)).toBe(path === 'a2a');
});

it('keeps them in a task that is read, listed or pushed, and in the id of an error', async () => {
  const pushed: string[] = [];
  const receiver = await listen(async (request, response) => {
    pushed.push(await text(request));
    response.end();
  });
  onTestFinished(receiver.stop);
  const pairing = await gateway.pair(mirror.url);
  const push = `"configuration":{"taskPushNotificationConfig":{"url":"${receiver.url}"}}`;
  const { id } = taskIn(await rpc(pairing, 'SendMessage', `{${messageOf(DATA)},${push}}`));

  expect(await rpc(pairing, 'GetTask', `{"id":"${id}"}`)).toContain(DATA);
  expect(await rpc(pairing, 'ListTasks', '{"includeArtifacts":true}')).toContain(DATA);
  await eventually(() => pushed.join()).toContain(DATA);
  expect(await rpc(pairing, 'GetTask', '{"id":"none"}')).toContain(`"id":${ID},"error"`);
});

it('tells two calls apart by a last digit, and knows a repeat', async () => {
  const pairing = await gateway.pair(mirror.url);
  const ids = [];
  for (const n of [ID, '9007199254740992', ID])
    ids.push(taskIn(await send(pairing, `{"n":${n}}`, 'same')).id);
  expect(ids.map((id) => ids.indexOf(id))).toEqual([0, 1, 0]);
});

it('takes no long number for text or an object, and no object for a number', async () => {
  const pairing = await gateway.pair(mirror.url);
  const forged = `{"\\u0000number":"${ID}"}`;
  const wrong = [`{"text":${ID}}`, `{"text":"a","metadata":${ID}}`, `{"data":${forged}}`];
  for (const part of wrong) {
    const params = `{"message":{"messageId":"m","role":"ROLE_USER","parts":[${part}]}}`;
    expect(await rpc(pairing, 'SendMessage', params)).toContain('"code":-32602');
  }
  const forger = await startMirror(forged);
  onTestFinished(forger.stop);
  expect(await send(await gateway.pair(forger.url), '1')).toContain(`"data":${forged}`);
});

it('judges, records and replays the digits themselves', async () => {
  const pairing = await gateway.pair(mirror.url);
  const source = `forbid (principal, action, resource) when { context.call.data.id != ${ID} };`;
  await gateway.api(`/v1/guardrails/${pairing.callee}`, { source, agent: pairing.callee });
  const { metadata, status } = taskIn(await send(pairing, DATA));
  expect(status.state).toBe('TASK_STATE_COMPLETED');
  expect(await outcomeOf(pairing, '{"id":9007199254740992}')).toBe('guardrail_denied');
  expect(await outcomeOf(pairing, `{"id":${ID}.5}`)).toBe('input_unrepresentable');

  const explained = await gateway.run('audit', 'explain', metadata.record_id);
  expect(explained.stdout).toContain(`"id": ${ID},`);
  const exported = await exportOf(gateway, '--connection', pairing.connectionId);
  expect(await exported.replay()).toMatchObject({ status: 0, decisions: 3, reproduced: 3 });
  expect(await exported.text()).toContain(`"id":{"\\u0000number":"${ID}"}`);
  verifyAgain(await exported.text(), exported.key);

  const [policy, cases] = ['cedar', 'tests.yaml'].map((end) => join(gateway.data, `id.${end}`));
  await writeFile(policy, source);
  await writeFile(
    cases,
    `- { name: it, data: { id: ${ID} }, expect: allow }
- { name: its neighbour, data: { id: 9007199254740992 }, expect: deny }`,
  );
  expect(await gateway.json('policy', 'check', policy)).toMatchObject({ passed: 2, failed: 0 });
});

it('shows an owner the digits to approve, and redacts by them', async () => {
  const obligations = [
    { type: 'require_principal_confirmation', params: {} },
    { type: 'redact_regex', params: { pattern: '551617' } },
  ];
  const pairing = await gateway.pair(mirror.url, { obligations });
  const { id, metadata } = taskIn(await send(pairing, DATA));
  const shown = await gateway.run('approval', 'show', metadata.record_id);
  expect(shown.stdout).toContain(`"id": ${ID},`);
  await gateway.api(`/v1/approvals/${metadata.record_id}/approve`, {});
  await eventually(() => rpc(pairing, 'GetTask', `{"id":"${id}"}`)).toContain(
    `{"id":${ID},"all":["-18446744073709[redacted]",0.1234567890123456789,1e400]`,
  );
});

it('carries them through the admin API and the command line', async () => {
  const { caller, callee } = await gateway.pair(mirror.url);
  const call = `{"from":"${caller}","to":"${callee}",${messageOf(`{"n":${ID}}`)}}`;
  expect(await ask(`${gateway.adminUrl}/v1/calls`, gateway.token, call)).toContain(`{"n":${ID}}`);
  for (const flags of [[], ['--json']]) {
    const { stdout } = await gateway.run('send', '--from', caller, '--to', callee, ...flags, 'hi');
    expect(stdout.replace(/\s/g, '')).toContain(DATA);
  }
});

it('carries them to a webhook and back', async () => {
  const pairing = await host(gateway, { webhook: `${mirror.url}/webhook` });
  const { status } = taskIn((await send(pairing, DATA)).replaceAll(DATA, '"the same"'));
  expect(mirror.bodies.at(-1)).toContain(DATA);
  expect(status.message.parts).toEqual([{ data: 'the same' }]);
});

it.each([
  [true, `[${DATA},"bigint"]`],
  [undefined, `[${JSON.stringify(JSON.parse(DATA))},"number"]`],
])('gives them to a worker with exactNumbers %s', async (exactNumbers, expected) => {
  const pairing = await hostWorker(gateway);
  const stopping = new AbortController();
  const { signal } = stopping;
  void library.runWorker(
    { gateway: gateway.publicUrl, key: pairing.key, exactNumbers, signal, onError() {} },
    ({ body }: any) => ({ result: [body.parts[0].data, typeof body.parts[0].data.id] }),
  );
  onTestFinished(() => stopping.abort());
  expect(await send(pairing, DATA)).toContain(expected);
});
