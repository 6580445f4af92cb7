import { once } from 'node:events';
import { type AddressInfo, connect } from 'node:net';
import { createServer } from 'node:tls';
import type { Certificate } from '@handfast/testing/certificates';

/** Ends TLS for a listener, whose URL is given later, since that listener must be told this one's. */
export async function startTlsFront({ key, cert }: Certificate, behind: () => string) {
  const server = createServer({ key, cert }, (near) => {
    const far = connect(Number(new URL(behind()).port), '127.0.0.1');
    near.on('error', () => far.destroy());
    far.on('error', () => near.destroy());
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { url: `https://127.0.0.1:${port}`, port, stop: () => void server.close() };
}
