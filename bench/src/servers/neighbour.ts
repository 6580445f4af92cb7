// A caller that takes all it can, in a process of its own so that it delays nobody's stopwatch.
// Its port tells how it has fared.
import { randomBytes, randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, type Dispatcher } from 'undici';
import type { Habit, Tally } from '../neighbour.ts';
import { RPC_HEADERS } from './card.ts';

const { url, headers, habit } = JSON.parse(process.env['PLAN'] ?? '') as {
  url: string;
  headers: Record<string, string>;
  habit: Habit;
};
const { origin, port, pathname: path } = new URL(url);
const tally: Tally = { served: 0, refused: 0 };
// Random, so that Postgres cannot compress a message to nothing.
const filler = Buffer.from(randomBytes(habit.bytes).toString('base64url').slice(0, habit.bytes));

function sendOf(method: string, first = 'go', configuration?: object): Buffer {
  const message = {
    messageId: randomUUID(),
    role: 'ROLE_USER',
    parts: [{ text: first }, { text: '?' }],
  };
  const [before = '', after = ''] = JSON.stringify({
    jsonrpc: '2.0',
    id: 1,
    method,
    params: { message, configuration },
  }).split('?');
  return Buffer.concat([Buffer.from(before), filler, Buffer.from(after)]);
}

async function post(client: Client, body: Buffer): Promise<Dispatcher.ResponseData['body'] | null> {
  const request = { method: 'POST', path, headers: { ...RPC_HEADERS, ...headers }, body } as const;
  const response = await client.request(request);
  if (response.statusCode === 200) return response.body;
  tally.refused += 1;
  await response.body.dump();
  return null;
}

async function call(client: Client, first?: string, configuration?: object): Promise<boolean> {
  const body = await post(client, sendOf('SendMessage', first, configuration));
  if (!body) return false;
  await finished(body.resume());
  tally.served += 1;
  return true;
}

/** Sends a request but for its last `unsent` bytes, and reads no more than the status. */
function stall(body: Buffer, unsent: number): void {
  const fields = { host: 'a', ...RPC_HEADERS, ...headers, 'content-length': body.length + unsent };
  const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}\r\n`);
  const socket = connect(Number(port), '127.0.0.1').on('error', () => {});
  socket.write(`POST ${path} HTTP/1.1\r\n${lines.join('')}\r\n`);
  socket.write(body);
  socket.once('readable', () => {
    tally[String(socket.read(12)).endsWith('200') ? 'served' : 'refused'] += 1;
  });
}

let large: Promise<Buffer> | undefined;

/** The request for a task that holds the filler three times. */
async function makeTask(client: Client): Promise<Buffer> {
  const answer = await (await post(client, sendOf('SendMessage')))?.json();
  const { id } = (answer as { result: { task: { id: string } } }).result.task;
  return Buffer.from(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'GetTask', params: { id } }));
}

const DOINGS: Record<Habit['does'], (client: Client) => unknown> = {
  async loops(client) {
    for (;;) if (!(await call(client))) await sleep(1_000);
  },
  async streams(client) {
    const events = await post(client, sendOf('SendStreamingMessage'));
    events?.on('data', (text: Buffer) => (tally.served += String(text).split('\n\n').length - 1));
  },
  sends: (client) => call(client),
  holds: (client) => call(client, 'hold'),
  async starts(client) {
    for (;;) if (!(await call(client, 'hold', { returnImmediately: true }))) await sleep(1_000);
  },
  uploads: () => stall(filler, 1),
  reads: async (client) => stall(await (large ??= makeTask(client)), 0),
};

createServer((_, response) => response.end(JSON.stringify(tally))).listen(
  Number(process.env['PORT']),
  '127.0.0.1',
);
for (let count = 0; count < habit.count; count += 1)
  void DOINGS[habit.does](new Client(origin, { headersTimeout: 0, bodyTimeout: 0 }));
