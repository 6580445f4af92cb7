import { randomBytes } from 'node:crypto';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from '@handfast/local-servers';
import pg from 'pg';
import { adminOf } from './admin.ts';
import { copyCluster } from './cluster-template.ts';
import { type Launch, launch, run } from './command.ts';

export type Gateway = Awaited<ReturnType<typeof startGateway>>;

export const temporaryFolder = () => mkdtemp(join(tmpdir(), 'handfast-test-'));

export type Access = Record<'data' | 'token' | 'adminUrl' | 'publicUrl', string>;

/** The admin API and the command line of a running gateway. */
export function handleOf(access: Access, bin?: string) {
  /** Runs a command that finds this gateway through its data folder. */
  const command = (...words: string[]) => run(words, { bin, env: { HANDFAST_DATA: access.data } });
  return {
    ...access,
    ...adminOf(access.adminUrl, access.token),
    run: command,
    /** The same with `--json`, for a command that must succeed. */
    async json(...words: string[]) {
      const { status, stdout, stderr } = await command(...words, '--json');
      if (status !== 0) throw new Error(`handfast ${words.join(' ')}: ${stderr}`);
      return JSON.parse(stdout);
    },
    /** A session in its Postgres. The caller ends it. */
    async session() {
      const read = (file: string) => readFile(join(access.data, 'postgres', file), 'utf8');
      const port = Number((await read('data/postmaster.pid')).split('\n')[3]);
      const account = { user: 'handfast', password: await read('password') };
      const client = new pg.Client({ host: '127.0.0.1', port, database: 'postgres', ...account });
      await client.connect();
      return client;
    },
  };
}

/** `handfast up`, with a data folder and ports of its own. */
export async function startGateway({ demo = false, ...options }: Launch & { demo?: boolean } = {}) {
  const data = await temporaryFolder();
  // The demo starts from nothing, as a new user does.
  if (!demo) await copyCluster(data);
  const [port, adminPort] = [await freePort(), await freePort()];
  const token = randomBytes(16).toString('hex');
  const adminUrl = `http://127.0.0.1:${adminPort}`;
  const args = ['up', '--data', data, '--port', `${port}`, '--admin-port', `${adminPort}`];

  async function start(changed: Record<string, string> = {}, bin = options.bin) {
    const env = { HANDFAST_ADMIN_TOKEN: token, ...options.env, ...changed };
    const started = launch(demo ? [...args, '--demo'] : args, { ...options, env, bin });
    await started.printed(demo ? /curl .*\n/ : /Handfast is running/);
    return started;
  }

  const gateway = {
    ...handleOf({ data, token, adminUrl, publicUrl: `http://127.0.0.1:${port}` }, options.bin),
    process: await start(),
    async restart(signal: NodeJS.Signals = 'SIGTERM', env?: Record<string, string>, bin?: string) {
      await gateway.process.end(signal);
      gateway.process = await start(env, bin);
    },
    async stop() {
      await gateway.process.end('SIGTERM');
      await rm(data, { recursive: true, force: true });
    },
  };
  return gateway;
}
