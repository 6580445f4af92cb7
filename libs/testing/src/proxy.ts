import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

export interface Proxy {
  /** The server's URL, with the proxy's port. */
  url: string;
  /** The connections that are open now pass nothing more, not even their end. New ones work. */
  silence(): void;
  /** Closes the connections that are open now. */
  cut(): void;
  /** Takes no new connections, and leaves those that are open. */
  refuse(): void;
  stop(): void;
}

/** A TCP proxy on loopback, for a server that is there too. */
export async function startProxy(serverUrl: string): Promise<Proxy> {
  const url = new URL(serverUrl);
  const serverPort = Number(url.port);
  const open = new Set<Socket>();
  const silent = new WeakSet<Socket>();

  function forward(from: Socket, to: Socket): void {
    open.add(from.unref());
    from.on('error', () => {}).setNoDelay();
    from.on('data', (bytes) => to.write(bytes));
    from.on('end', () => silent.has(from) || to.end());
    from.on('close', () => {
      open.delete(from);
      if (!silent.has(from)) to.end();
    });
  }
  const server = createServer({ allowHalfOpen: true }, (near) => {
    const far = connect({ port: serverPort, host: '127.0.0.1', allowHalfOpen: true });
    forward(near, far);
    forward(far, near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  url.port = `${(server.address() as AddressInfo).port}`;

  const cut = (): void => open.forEach((socket) => socket.destroy());
  return {
    url: url.href,
    silence: () => open.forEach((socket) => silent.add(socket.pause())),
    cut,
    refuse: () => void server.close(),
    stop: () => (server.close(), cut()),
  };
}
