import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { runLoad } from './load.ts';
import type { Target } from './targets/target.ts';

const reply = (id: string, text: string, state = 'TASK_STATE_COMPLETED') =>
  JSON.stringify({ id, result: { task: { status: { state, message: { parts: [{ text }] } } } } });

async function load(answer: typeof reply, catchUp?: Target['catchUp']) {
  const messages: any[] = [];
  const server = createServer((request, response) => {
    json(request).then(
      ({ id, params }: any) => {
        messages.push(params.message);
        response.end(answer(id, params.message.parts[0].text));
      },
      () => response.destroy(),
    );
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/a2a`;
  const target: Target = { name: 'direct', url, catchUp };
  const { signal } = new AbortController();
  return { messages, ...(await runLoad(target, { connections: 4, seconds: 0 }, signal)) };
}

it('sends messages of 1 KB, each with its own id', async () => {
  const { messages, calls } = await load(reply);
  expect(calls).toBe(4);
  expect(new Set(messages.map(({ messageId }) => messageId)).size).toBe(4);
  expect(Buffer.byteLength(messages[0].parts[0].text)).toBe(1_024);
});

it('counts the wait for background work in the round', async () => {
  const now = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => now.mockRestore());
  const figures = await load(reply, async () => void now.mockReturnValue(2_000));
  expect(figures).toMatchObject({ calls: 4, catchUpMs: 2_000, callsPerSecond: 2 });
});

it.each<[string, typeof reply]>([
  ['another text', (id, text) => reply(id, text.slice(1))],
  ['another state', (id, text) => reply(id, text, 'TASK_STATE_REJECTED')],
  ["another call's id", (_, text) => reply('other', text)],
  ['an error', (id) => JSON.stringify({ id, error: { code: -32603 } })],
  ['no JSON', () => '<html>'],
])('fails on a reply with %s', async (_, answer) => {
  await expect(load(answer)).rejects.toThrow('Bad reply from direct');
});
