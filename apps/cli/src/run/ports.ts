import { once } from 'node:events';
import { createServer } from 'node:net';
import { HandfastError } from '@handfast/errors';

/**
 * Takes ports by the flags that set them. A first start ties the data to its public port for good,
 * so a port that cannot be had must be found out before then.
 */
export async function assertFree(ports: Record<string, number>): Promise<void> {
  const probes = Object.entries(ports).map(([flag, port]) => ({
    flag,
    port,
    server: createServer(),
  }));
  try {
    for (const { flag, port, server } of probes) {
      await once(server.listen(port, '127.0.0.1'), 'listening').catch(
        (cause: NodeJS.ErrnoException) => {
          const problem = cause.code === 'EADDRINUSE' ? 'is in use' : `is refused (${cause.code})`;
          const message = `Port ${port} ${problem}. Free it, or choose another with ${flag}.`;
          throw new HandfastError('cannot_start', message, { cause });
        },
      );
    }
  } finally {
    for (const { server } of probes) server.close();
  }
}
