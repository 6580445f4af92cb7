import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { Readable } from 'node:stream';
import Fastify from 'fastify';
import { expect, it, onTestFinished } from 'vitest';
import { shareOut } from './admission.ts';
import { sendFailure } from './failures.ts';
import { Sockets } from './sockets.ts';

const MB = 1_000_000;
const NEVER = { senderMs: 3_600_000, readerMs: 3_600_000 };

/** A listener at which a header names the holder. `/hold` never answers. The other two give 20 MB. */
async function start(limits: object, patience = NEVER) {
  const fastify = Fastify({ forceCloseConnections: true });
  const settings = {
    HANDFAST_MAX_OPEN_REQUESTS: 100,
    HANDFAST_MAX_OPEN_SIZE: 4 * MB,
    HANDFAST_MAX_STREAMS: 100,
    HANDFAST_MAX_REQUEST_SIZE: 2 * MB,
    ...limits,
  };
  const seen = { admitted: 0, held: [] as any[], sockets: [] as Socket[] };
  shareOut(fastify, settings, async ({ headers }) => headers.from ?? 'strangers', patience);
  fastify.addHook('preParsing', async () => void (seen.admitted += 1));
  fastify.server.on('connection', (socket) => seen.sockets.push(socket));
  fastify.setErrorHandler(({ message, statusCode = 503 }, _, reply) =>
    sendFailure(reply, statusCode, { message }),
  );
  fastify.post('/', async ({ body }) => `${body.length}`);
  fastify.get('/hold', (_, reply) => void seen.held.push(reply));
  fastify.get('/large', async () => Buffer.alloc(20 * MB));
  fastify.get('/file', (_, reply) =>
    reply.header('content-length', 20 * MB).send(Readable.from(Buffer.alloc(20 * MB))),
  );
  const url = await fastify.listen({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => fastify.close());

  function write(...pieces: (string | Buffer)[]) {
    const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
    for (const piece of pieces) socket.write(piece);
    onTestFinished(() => void socket.destroy());
    return socket;
  }
  async function post(from: string, bytes = 10) {
    const headers = { from, 'content-type': 'text/plain' };
    return (await fetch(url, { method: 'POST', headers, body: Buffer.alloc(bytes) })).status;
  }
  const stall = (from: string, bytes: number) =>
    write(head('POST /', from, `content-length: ${bytes + 1}\r\n`), Buffer.alloc(bytes));
  const bytesRead = () => seen.sockets.reduce((sum, socket) => sum + socket.bytesRead, 0);
  return { server: fastify.server, seen, write, post, stall, bytesRead };
}

const head = (line: string, from: string, more = '') =>
  `${line} HTTP/1.1\r\nhost: a\r\ncontent-type: text/plain\r\nfrom: ${from}\r\n${more}\r\n`;
const answerOf = async (socket: Socket) => String(await once(socket, 'data'));

it('counts a body as it arrives, against its own holder', async () => {
  const { stall, post, bytesRead } = await start({});
  const stalled = [1, 2, 3].map(() => stall('heavy', 1.5 * MB));
  await expect.poll(bytesRead).toBeGreaterThan(4.5 * MB);
  expect([await post('heavy'), await post('quiet', MB)]).toEqual([503, 200]);
  for (const socket of stalled) socket.destroy();
  await expect.poll(() => post('heavy', 2 * MB)).toBe(200);
});

it('refuses a body that is too large, whether or not it says so', async () => {
  const { write, post } = await start({});
  const chunked = head('POST /', 'a', 'transfer-encoding: chunked\r\n');
  expect(await post('a', 2 * MB + 1)).toBe(413);
  expect(await answerOf(write(chunked, '300000\r\n', Buffer.alloc(0x300000)))).toContain(' 413 ');
});

it.each([
  ['requests', 25, 1],
  ['bytes', 2, 0.6 * MB],
])("lets a stranger displace another's upload that holds the %s", async (_, count, bytes) => {
  const { stall, post, seen, bytesRead } = await start({});
  const oldest = stall('strangers', bytes);
  await expect.poll(() => seen.admitted).toBe(1);
  for (let index = 1; index < count; index += 1) stall('strangers', bytes);
  await expect.poll(() => seen.admitted === count && bytesRead() > count * bytes).toBe(true);
  expect(await post('strangers')).toBe(200);
  expect(await answerOf(oldest)).toMatch(/ 503 .*too slowly/s);
});

it('gives up on a sender that falls silent', async () => {
  const { stall } = await start({}, { ...NEVER, senderMs: 50 });
  const socket = stall('a', 10);
  expect(await answerOf(socket)).toMatch(/ 503 .*No more of the request/s);
  await once(socket, 'close');
});

it.each(['/large', '/file'])('counts the reply to %s until it has been sent', async (path) => {
  const { write, post } = await start({ HANDFAST_MAX_OPEN_SIZE: 16 * MB });
  const reader = write(head(`GET ${path}`, 'heavy'));
  await expect.poll(() => post('heavy')).toBe(503);
  expect(await post('quiet')).toBe(200);
  reader.resume();
  await expect.poll(() => post('heavy')).toBe(200);
});

it('makes room for replies that are owed by cutting off the oldest reader', async () => {
  const { write, seen } = await start({ HANDFAST_MAX_OPEN_SIZE: 25 * MB });
  for (const count of [1, 2, 3]) {
    write(head('GET /hold', 'heavy'));
    await expect.poll(() => seen.held.length).toBe(count);
  }
  for (const reply of seen.held) reply.send(Buffer.alloc(20 * MB));
  expect(seen.sockets.map(({ destroyed }) => destroyed)).toEqual([true, false, false]);
});

it('gives up on a reader that takes nothing', async () => {
  const { write, post, seen } = await start({}, { ...NEVER, readerMs: 50 });
  write(head('GET /large', 'a'));
  await expect.poll(() => seen.sockets[0]?.destroyed).toBe(true);
  await expect.poll(() => post('a')).toBe(200);
});

it('frees what pipelined requests held when their socket closes, and takes only so many', async () => {
  const { write, post, seen } = await start({ HANDFAST_MAX_OPEN_REQUESTS: 3 });
  const pipeline = write(head('GET /hold', 'a').repeat(3));
  await expect.poll(() => seen.held.length).toBe(3);
  expect(await post('a')).toBe(503);
  pipeline.destroy();
  await expect.poll(() => seen.sockets[0].closed).toBe(true);
  write(head('GET /hold', 'a').repeat(2));
  await expect.poll(() => seen.held.length).toBe(5);
  expect(await post('a')).toBe(200);

  await once(write(head('GET /hold', 'b').repeat(33)).resume(), 'close');
});

it('closes the oldest of too many sockets that ask for nothing', async () => {
  const { server, write, post, seen } = await start({});
  // oxlint-disable-next-line no-new -- it watches the server
  new Sockets(server, 2);
  for (const count of [1, 2]) {
    write('GET / HT');
    await expect.poll(() => seen.sockets.length).toBe(count);
  }
  expect(await post('a')).toBe(200);
  expect(seen.sockets.map(({ destroyed }) => destroyed)).toEqual([true, false, false]);
});
