import { once } from 'node:events';
import { createServer as createHttpsServer } from 'node:https';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Certificate } from '@handfast/testing/certificates';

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
