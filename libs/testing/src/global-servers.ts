import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type LocalServer, startNats, startPostgres } from '@handfast/local-servers';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    postgresUrl: string;
    natsUrl: string;
  }
}

/** One Postgres and one NATS for all integration tests, which `inject` their URLs. */
export default async function startServers(project: TestProject): Promise<() => Promise<void>> {
  const directory = await mkdtemp(join(tmpdir(), 'handfast-test-'));
  const servers: LocalServer[] = [];
  async function stop(): Promise<void> {
    await Promise.all(servers.map((server) => server.stop()));
    await rm(directory, { recursive: true, force: true });
  }
  try {
    for (const [key, start] of [
      ['postgresUrl', startPostgres],
      ['natsUrl', startNats],
    ] as const) {
      const server = await start(directory);
      servers.push(server);
      project.provide(key, server.url);
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return stop;
}
