import { chown, copyFile, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { cacheDirectory, findNats, freePort, startPostgres } from '@handfast/local-servers';
import { query } from '@handfast/testing/databases';
import { expect, vi } from 'vitest';
import { adminOf } from '../support/admin.ts';
import { copyCluster } from '../support/cluster-template.ts';
import { launch, ROOT, run } from '../support/command.ts';
import { temporaryFolder } from '../support/gateway.ts';
import { execute, startProgram } from '../support/programs.ts';

export const SERVICES = ['identity', 'registry', 'policy', 'ledger', 'tasks', 'ingress'];
const TRIAL = `${ROOT}/deploy/k8s/overlays/trial`;

export type Provisioned = Awaited<ReturnType<typeof startProvisioned>>;

/**
 * Servers as the manual sets them up: TLS on both, the trial overlay's NATS configuration, and
 * what `handfast provision` writes, applied by an administrator who is no superuser. `bin` is
 * the command of the release that sets them up.
 */
export async function startProvisioned(bin?: string) {
  const folder = await temporaryFolder();
  await copyCluster(folder);
  const secrets = join(folder, 'secrets');
  const [natsPort, port, adminPort] = [await freePort(), await freePort(), await freePort()];
  const postgres = await startPostgres(folder);
  const { host } = new URL(postgres.url);
  const database = `${host}/gateway?sslmode=verify-full&sslrootcert=${secrets}/ca.crt`;
  const natsUrl = `tls://127.0.0.1:${natsPort}?ca=${secrets}/ca.crt`;
  const urls = ['--postgres', `postgres://${database}`, '--nats', natsUrl];
  const files: Record<string, any> = {};
  async function provision(flags: string[] = [], bin?: string) {
    const provided = await run(['provision', '--out', secrets, ...flags], { bin });
    expect(provided).toMatchObject({ status: 0 });
    for (const name of [...SERVICES, 'migrate', 'tap'])
      files[name] = parseEnv(await readFile(`${secrets}/${name}.env`, 'utf8'));
  }
  await provision(urls, bin);
  await execute(`${TRIAL}/make-certificates.sh`, [secrets, 'IP:127.0.0.1']);
  // On a starved machine, a service that is starting misses NATS's two seconds for a handshake.
  const conf = await readFile(`${TRIAL}/nats.conf`, 'utf8');
  await writeFile(
    `${secrets}/nats.conf`,
    conf.replace(/^(tls|authorization) \{/gm, '$& timeout: 30;'),
  );

  const cluster = join(folder, 'postgres/data');
  const { uid, gid } = await stat(cluster);
  for (const kind of ['crt', 'key']) {
    await copyFile(`${secrets}/postgres.${kind}`, `${cluster}/server.${kind}`);
    await chown(`${cluster}/server.${kind}`, uid, gid);
  }
  await query(postgres.url, 'alter system set ssl = on');
  await query(postgres.url, 'select pg_reload_conf()');
  await query(postgres.url, "create role dba login createrole password 'dba'");

  async function createRoles() {
    const script = await readFile(`${secrets}/postgres-roles.sql`, 'utf8');
    await query(`postgres://dba:dba@${host}/gateway`, script);
  }

  async function createDatabase() {
    await query(postgres.url, 'drop database if exists gateway with (force)');
    await query(postgres.url, 'create database gateway owner dba');
    await createRoles();
  }

  const store = join(folder, 'nats');
  async function startNats() {
    const args = ['--config', 'nats.conf', '--store_dir', store, '-a', '127.0.0.1'];
    const program = await findNats(cacheDirectory());
    const started = startProgram(program, [...args, '-p', `${natsPort}`], { cwd: secrets });
    await vi.waitFor(() => expect(started.log).toContain('Server is ready'), 30_000);
    return started;
  }

  const envOf = (name: string) => ({
    ...files[name],
    HANDFAST_PUBLIC_URL: `http://127.0.0.1:${port}`,
    HANDFAST_HOST: '127.0.0.1',
    HANDFAST_PORT: `${port}`,
    HANDFAST_ADMIN_PORT: `${adminPort}`,
    HANDFAST_RUNTIME_ALLOW_LIST: 'loopback',
    HANDFAST_REMOTE_ALLOW_LIST: 'loopback',
  });

  const processes: ReturnType<typeof launch>[] = [];
  async function serve(name: string, bin?: string) {
    const started = launch(['serve', name], { env: envOf(name), bin });
    processes.push(started);
    await started.printed(/"Serving\."/);
    return started;
  }
  const killServices = () => Promise.all(processes.map((started) => started.end('SIGKILL')));

  await createDatabase();
  const adminUrl = `http://127.0.0.1:${adminPort}`;
  const provisioned = {
    folder,
    secrets,
    files,
    envOf,
    provision,
    createRoles,
    serve,
    nats: await startNats(),
    adminUrl,
    ...adminOf(adminUrl, files.ingress.HANDFAST_ADMIN_TOKEN),
    serveAll: async (bin?: string) =>
      Object.fromEntries(
        await Promise.all(SERVICES.map(async (name) => [name, await serve(name, bin)])),
      ),
    /** It reads its users again, and keeps its streams. */
    async restartNats() {
      await provisioned.nats.stop();
      provisioned.nats = await startNats();
    },
    /** Leaves no service, a database with only the roles, and an empty NATS. */
    async loseEverything() {
      await Promise.all([killServices(), provisioned.nats.stop()]);
      await Promise.all([createDatabase(), rm(store, { recursive: true })]);
      provisioned.nats = await startNats();
    },
    async stop() {
      await killServices();
      await Promise.all([postgres.stop(), provisioned.nats.stop()]);
      await rm(folder, { recursive: true, force: true });
    },
  };
  return provisioned;
}
