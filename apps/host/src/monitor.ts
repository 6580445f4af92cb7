import { once } from 'node:events';
import { createServer } from 'node:http';
import { HandfastError, messageOf } from '@handfast/errors';
import { METRICS_CONTENT_TYPE, renderMetrics } from '@handfast/telemetry/sdk';

/**
 * Probes and metrics for one process, whichever services it runs. It needs no token, and its port
 * can be opened to a scraper without opening the admin API.
 */
export async function startMonitor(
  host: string,
  port: number,
  isServing: () => boolean,
): Promise<void> {
  async function answer(path: string | undefined): Promise<[number, string]> {
    if (path === '/metrics') return [200, await renderMetrics()];
    if (path === '/healthz') return [200, 'alive\n'];
    if (path === '/readyz') return isServing() ? [200, 'ready\n'] : [503, 'unavailable\n'];
    return [404, 'Only /healthz, /readyz and /metrics are served here.\n'];
  }
  const server = createServer((request, response) => {
    answer(request.url?.split('?')[0]).then(
      ([status, text]) =>
        response.writeHead(status, { 'content-type': METRICS_CONTENT_TYPE }).end(text),
      () => response.writeHead(503).end(),
    );
  });
  await once(server.listen(port, host), 'listening').catch((cause: unknown) => {
    const message = `Cannot listen on HANDFAST_MONITOR_PORT: ${messageOf(cause)}.`;
    throw new HandfastError('cannot_start', message, { cause });
  });
}
