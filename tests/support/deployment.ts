import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { freePort, startNats, startPostgres } from '@handfast/local-servers';
import pg from 'pg';
import { vi } from 'vitest';
import { adminOf } from './admin.ts';
import { copyCluster } from './cluster-template.ts';
import { launch, run } from './command.ts';
import { temporaryFolder } from './gateway.ts';

export type Deployment = Awaited<ReturnType<typeof startDeployment>>;

/** A Postgres and a NATS that the test controls, on which it runs `handfast serve` as it likes. */
export async function startDeployment(
  settings: Record<string, string> = {},
  { optimised = false } = {},
) {
  const folder = await temporaryFolder();
  await copyCluster(folder);
  const [postgresPort, natsPort] = [await freePort(), await freePort()];
  const [port, adminPort] = [await freePort(), await freePort()];
  let postgres = await startPostgres(folder, { port: postgresPort });
  let nats = await startNats(folder, { port: natsPort });
  const token = randomBytes(16).toString('hex');
  const [publicUrl, adminUrl] = [`http://127.0.0.1:${port}`, `http://127.0.0.1:${adminPort}`];
  const env = {
    DATABASE_URL: postgres.url,
    NATS_URL: nats.url,
    HANDFAST_PUBLIC_URL: publicUrl,
    HANDFAST_MASTER_KEY: randomBytes(32).toString('hex'),
    HANDFAST_ADMIN_TOKEN: token,
    HANDFAST_HOST: '127.0.0.1',
    HANDFAST_PORT: `${port}`,
    HANDFAST_ADMIN_PORT: `${adminPort}`,
    HANDFAST_RUNTIME_ALLOW_LIST: 'loopback',
    HANDFAST_REMOTE_ALLOW_LIST: 'loopback',
    ...settings,
  };
  const processes: ReturnType<typeof launch>[] = [];

  /** A session of the test's own. The caller ends it. */
  async function session() {
    const client = new pg.Client(postgres.url);
    await client.connect();
    return client;
  }

  return {
    env,
    folder,
    publicUrl,
    adminUrl,
    token,
    processes,
    session,
    ...adminOf(adminUrl, token),
    run: (...words: string[]) =>
      run(words, { env: { ...env, HANDFAST_URL: adminUrl, HANDFAST_TOKEN: token } }),
    /** Starts one process. A second ingress needs ports of its own in `overrides`. */
    async serve(services: string[], overrides: Record<string, string> = {}) {
      const started = launch(['serve', ...services], { env: { ...env, ...overrides }, optimised });
      processes.push(started);
      for (const name of services) {
        const service = name === 'all' ? 'ingress' : name;
        await started.printed(new RegExp(`"service":"${service}".*"Serving\\."`));
      }
      return started;
    },
    ready: () =>
      vi.waitUntil(async () => (await fetch(`${adminUrl}/readyz`)).ok, { timeout: 30_000 }),
    async sql(text: string, values?: unknown[]) {
      const client = await session();
      return (await client.query(text, values).finally(() => client.end())).rows;
    },
    async withoutPostgres(meanwhile: () => Promise<void>) {
      await postgres.stop();
      try {
        await meanwhile();
      } finally {
        postgres = await startPostgres(folder, { port: postgresPort });
      }
    },
    /** NATS comes back with nothing in JetStream. */
    async withoutNats(meanwhile: () => Promise<void>) {
      await nats.stop();
      try {
        await rm(join(folder, 'nats', 'jetstream'), { recursive: true });
        await meanwhile();
      } finally {
        nats = await startNats(folder, { port: natsPort });
      }
    },
    async stop() {
      await Promise.all(processes.map((started) => started.end('SIGKILL')));
      await Promise.all([postgres.stop(), nats.stop()]);
      await rm(folder, { recursive: true, force: true });
    },
  };
}
