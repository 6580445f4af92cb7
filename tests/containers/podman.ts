import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { execute } from '../support/programs.ts';
import { startSdkAgent } from '../support/sdk-agent.ts';

export const { HOST_ADDRESS } = process.env;

export const podman = async (...args: string[]) => (await execute('podman', args)).trim();

export const inspect = async (container: string) =>
  JSON.parse(await podman('container', 'inspect', container))[0];

/** For a test that has failed. */
export async function printLogs() {
  const script =
    'for name in $(podman ps -a --format "{{.Names}}"); do echo "== $name"; podman logs --tail 15 $name; done 2>&1';
  console.error(await execute('sh', ['-c', script]));
}

/** Podman leaves health checks to systemd. This runs those of containers that are starting. */
export async function withHealthChecks<Result>(work: Promise<Result>): Promise<Result> {
  const ended = work.then(
    () => true,
    () => true,
  );
  while (!(await Promise.race([ended, setTimeout(2_000, false)]))) {
    const starting = await podman('ps', '--quiet', '--filter=health=starting');
    for (const id of starting.split('\n').filter(Boolean)) {
      // The container's state has the outcome.
      await podman('healthcheck', 'run', id).catch(() => {});
    }
  }
  return work;
}

/** Lets containers reach a server on loopback, at a port of the host's address. */
export async function expose<Server extends { url: string; stop(): Promise<unknown> }>(
  server: Server,
  port: number,
): Promise<Server> {
  const front = createServer((socket) => {
    pipeline(socket, connect(Number(new URL(server.url).port), '127.0.0.1'), socket, () => {});
  });
  await once(front.listen(port, HOST_ADDRESS), 'listening');
  return { ...server, stop: () => (front.close(), server.stop()) };
}

export const AGENT_URL = `http://${HOST_ADDRESS}:9000`;

/** As many agents do, it names itself by a loopback address. */
export const startHostAgent = async () => expose(await startSdkAgent(), 9000);
