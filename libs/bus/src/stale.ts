import type { NatsConnection } from '@nats-io/transport-node';

interface Internals {
  protocol: { options: { timeout?: number }; transport: { close(reason: Error): Promise<void> } };
}

/**
 * A server that hangs still takes connections, and may be listed under two names. The first dial
 * keeps the default of 20 s, since a process that is starting is busy, and ends if that one fails.
 */
const REDIAL_TIMEOUT_MS = 3_000;

/**
 * nats.js 3.4 finishes writing before it leaves a server that has stopped answering. With the
 * socket's buffer full, that is never, and no public method closes the socket sooner.
 * connection.int.test.ts fails if these internals change.
 */
export function leaveWhenStale(connection: NatsConnection): void {
  const { protocol } = connection as unknown as Internals;
  protocol.options.timeout = REDIAL_TIMEOUT_MS;
  void (async () => {
    for await (const { type } of connection.status()) {
      if (type !== 'staleConnection') continue;
      await protocol.transport.close(new Error('The server has stopped answering.'));
    }
  })();
}
