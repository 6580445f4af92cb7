import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';

export interface EgressProxy {
  /** With the user and password that it asks for. */
  url: string;
  /** The `host:port` of each tunnel that it has opened. */
  tunnels: string[];
  stop(): void;
}

/** A forward proxy that leads every host to the same port on loopback. */
export async function startEgressProxy(): Promise<EgressProxy> {
  const tunnels: string[] = [];
  const server = createServer().on('connect', ({ url = '', headers }, near) => {
    near.on('error', () => {});
    if (headers['proxy-authorization'] !== `Basic ${btoa('gateway:p@ss')}`)
      return void near.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    tunnels.push(url);
    const far = connect(Number(url.split(':').at(-1)), '127.0.0.1', () => {
      near.write('HTTP/1.1 200 Connection established\r\n\r\n');
      near.pipe(far).pipe(near);
    });
    far.on('error', () => near.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://gateway:p%40ss@127.0.0.1:${port}`,
    tunnels,
    stop: () => void server.close(),
  };
}
