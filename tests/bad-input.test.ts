import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import type { Pairing } from './support/admin.ts';
import { eventually } from './support/eventually.ts';
import { type Gateway, startGateway } from './support/gateway.ts';
import { listen } from './support/listener.ts';
import { getTask, messageOf, post, requestOf, send, stateOf, textOf } from './support/rpc.ts';
import { type SdkAgent, startSdkAgent } from './support/sdk-agent.ts';

let gateway: Gateway;
let agent: SdkAgent;
let pairing: Pairing;

beforeAll(async () => {
  const env = {
    HANDFAST_REQUEST_WINDOW: '3s',
    HANDFAST_TASK_TIMEOUT: '8s',
    HANDFAST_MAX_REPLY_SIZE: '24MiB',
  };
  [gateway, agent] = await Promise.all([startGateway({ env }), startSdkAgent()]);
  pairing = await gateway.pair(agent.url);
});
afterAll(() => Promise.all([gateway.stop(), agent.stop()]));

const sendOf = (message: object) => requestOf('SendMessage', { message });
const nested = (depth: number) => `${'['.repeat(depth)}${']'.repeat(depth)}`;

describe('a bad request', () => {
  it.each<[string, object | string, number, RegExp, Record<string, string>?]>([
    ['malformed JSON', '{"jsonrpc":', -32700, /JSON/],
    ['no body', '', -32700, /JSON/],
    ['bytes that are not UTF-8', Uint8Array.of(0x22, 0xff, 0x22), -32700, /UTF-8/],
    ['a batch', [requestOf('GetTask', { id: 'a' })], -32600, /one object/],
    ['an unknown method', requestOf('Dance'), -32601, /Dance/],
    [
      'an unknown version',
      sendOf(messageOf('a')),
      -32009,
      /1\.0 and 0\.3/,
      { 'a2a-version': '2.0' },
    ],
    ['a 1.0 method with no version', sendOf(messageOf('a')), -32601, /A2A-Version/, {}],
    ['no parts', sendOf(messageOf('a', { parts: [] })), -32602, /message\.parts/],
    ['an object as text', sendOf(messageOf('a', { parts: [{ text: {} }] })), -32602, /parts\[0\]/],
    ['a NUL character', sendOf(messageOf('a\0b')), -32602, /NUL/],
    ['a lone surrogate', sendOf(messageOf('a\ud800')), -32602, /surrogate/],
    ['deep nesting', nested(100_000), -32600, /64 levels/],
    [
      'too many bytes',
      sendOf(messageOf('a'.repeat(11 * 2 ** 20))),
      -32600,
      /HANDFAST_MAX_REQUEST_SIZE/,
    ],
    ['a form', 'a=b', -32005, /Content-Type/, { 'content-type': 'text/plain' }],
  ])('with %s is refused, and harms no other', async (_, body, code, message, headers) => {
    const decisions = () => gateway.records({ connection: pairing.connectionId, kind: 'decision' });
    const before = await decisions();

    const [{ error }, neighbour] = await Promise.all([
      post(pairing, body, headers),
      send(pairing, 'ok'),
    ]);

    expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(stateOf(neighbour)).toBe('COMPLETED');
    expect(await decisions()).toHaveLength(before.length + 1);
  });

  it('with over 64 KiB of headers is refused', async () => {
    const statusWith = async (kibibytes: number) => {
      const headers = { 'a2a-version': '1.0', padding: 'a'.repeat(kibibytes * 1024) };
      return (await post({ baseUrl: pairing.baseUrl }, sendOf(messageOf('a')), headers)).status;
    };
    expect([await statusWith(63), await statusWith(65)]).toEqual([200, 431]);
  });

  it('to an unknown agent says so', async () => {
    const nobody = { baseUrl: `${gateway.publicUrl}/id/nobody/` };
    expect(await post(nobody, sendOf(messageOf('a')))).toMatchObject({
      status: 404,
      error: { message: 'No agent is served at this address.' },
    });
  });
});

describe('a bad runtime', () => {
  /** A runtime with a good card, whose every answer is `answer`. */
  async function behind(answer: (response: ServerResponse, request: any) => void) {
    const runtime = await listen((request, response) => {
      if (request.method === 'GET') response.end(JSON.stringify({ name: 'Bad', url: runtime.url }));
      else void json(request).then((body) => answer(response, body));
    });
    onTestFinished(runtime.stop);
    return { ...(await gateway.pair(runtime.url)), runtime };
  }
  const reply = (body: object) => (response: ServerResponse) => response.end(JSON.stringify(body));

  it.each<[string, (response: ServerResponse) => void, string]>([
    ['HTML', (response) => response.end('<html>'), 'runtime_invalid'],
    ['HTTP 500', (response) => response.writeHead(500).end(), 'runtime_invalid'],
    [
      'a redirect that would lose the message',
      (response) => response.writeHead(302, { location: '/b' }).end(),
      'runtime_invalid',
    ],
    ['JSON that is not A2A', reply({ result: { answer: 42 } }), 'runtime_invalid'],
    [
      'an unknown state',
      reply({ result: { id: 'a', status: { state: 'odd' } } }),
      'runtime_invalid',
    ],
    ['an error', reply({ error: { code: -32603, message: 'Oops\0' } }), 'runtime_error'],
    ['too much', (response) => response.end(Buffer.alloc(25 * 2 ** 20, 32)), 'reply_too_large'],
    ['by hanging up', (response) => response.destroy(), 'outcome_unknown'],
  ])('that answers %s fails the task, with the reason', async (_, answer, reason) => {
    let calls = 0;
    const own = await behind((response) => (calls++, answer(response)));
    const { id } = await send(own, 'hello');

    await eventually(async () => (await getTask(own, id)).metadata.reason).toBe(reason);
    const task = await getTask(own, id);
    expect(stateOf(task)).toBe('FAILED');
    expect(textOf(task)).not.toContain(own.runtime.url);
    expect(calls).toBe(1);
  });

  it('that is down fails the task, saying that nothing was delivered', async () => {
    const own = await behind(() => {});
    await own.runtime.stop();
    const task = await send(own, 'hello');
    expect([stateOf(task), task.metadata.reason]).toEqual(['FAILED', 'runtime_unreachable']);
    expect(textOf(task)).toMatch(/not delivered/);
  });

  it('that hangs holds up no other, and its task ends', async () => {
    const own = await behind(() => {});
    const hanging = send(own, 'hello');
    expect(stateOf(await send(pairing, 'meanwhile'))).toBe('COMPLETED');

    const task = await hanging;
    expect(stateOf(task)).toBe('SUBMITTED');
    await eventually(async () => (await getTask(own, task.id)).metadata.reason).toBe(
      'runtime_timeout',
    );
  });

  it('that is slow finishes its task after the request window', async () => {
    const task = await send(pairing, 'hold past the window');
    expect(['SUBMITTED', 'WORKING']).toContain(stateOf(task));
    agent.release('hold past the window');
    await eventually(async () => stateOf(await getTask(pairing, task.id))).toBe('COMPLETED');
  });

  it('with no card is not added', async () => {
    const empty = await listen((_, response) => response.writeHead(404).end());
    onTestFinished(empty.stop);
    const { status, stderr } = await gateway.run('agent', 'add', 'ghost', '--upstream', empty.url);
    expect([status, stderr]).toEqual([1, expect.stringContaining('No agent card was found')]);
    expect((await gateway.request('/v1/agents/ghost')).status).toBe(404);
  });
});
