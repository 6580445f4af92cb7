import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer as createHttpsServer } from 'node:https';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';

export type Certificate = Awaited<ReturnType<typeof selfSigned>>;

/** For 127.0.0.1. */
export async function selfSigned(folder: string) {
  const [keyFile, file] = [join(folder, 'loopback.key'), join(folder, 'loopback.crt')];
  const words = 'req -x509 -newkey ed25519 -nodes -subj /CN=x -addext subjectAltName=IP:127.0.0.1';
  await promisify(execFile)('openssl', [...words.split(' '), '-keyout', keyFile, '-out', file]);
  return { file, key: await readFile(keyFile, 'utf8'), cert: await readFile(file, 'utf8') };
}

/** An A2A agent, webhook or push receiver whose TLS handshakes can be held back. */
export async function startSlowTls({ key, cert }: Certificate) {
  const posts: string[] = [];
  const https = createHttpsServer({ key, cert }, (request, response) => {
    // So that each request needs a handshake of its own.
    response.setHeader('connection', 'close');
    const card = { name: 'Slow', url, protocolVersion: '0.3.0', capabilities: { streaming: true } };
    const result = { messageId: 'm', role: 'agent', parts: [{ kind: 'text', text: 'Heard.' }] };
    if (request.method === 'GET') return void response.end(JSON.stringify(card));
    text(request).then(
      (body) => (posts.push(body), response.end(JSON.stringify({ result }))),
      () => {},
    );
  });
  let held: Socket[] | undefined;
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    socket.on('error', () => {});
    if (held) held.push(socket);
    else https.emit('connection', socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return {
    url,
    posts,
    hold: () => void (held = []),
    isHolding: () => Boolean(held?.length),
    /** Lets the handshakes go, and resolves when their connections have ended. */
    async release() {
      const sockets = held ?? [];
      held = undefined;
      const ends = sockets.map((socket) => new Promise((ended) => socket.once('close', ended)));
      for (const socket of sockets) https.emit('connection', socket);
      await Promise.all(ends);
    },
    async stop() {
      held?.forEach((socket) => socket.destroy());
      server.close();
    },
  };
}
