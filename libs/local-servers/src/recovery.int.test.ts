import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync } from 'node:fs';
import { chmod, chown, copyFile, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { query } from '@handfast/testing/databases';
import { build } from 'rolldown';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { cacheDirectory, isRoot } from './directories.ts';
import { lockDirectory, startNats, startPostgres } from './index.ts';
import { tryLock } from './locks.ts';
import { findNats } from './nats.ts';
import { commandLineOf } from './programs.ts';

const OWNER = `
  import { lockDirectory, startNats, startPostgres } from './servers.mjs';
  const data = process.argv[2];
  await lockDirectory(data);
  const [postgres, nats] = await Promise.all([startPostgres(data), startNats(data)]);
  process.on('SIGINT', () => console.log('"interrupted"'));
  process.stdin.on('end', () => Promise.all([postgres.stop(), nats.stop()])).resume();
  console.log(JSON.stringify({ postgres, nats }));
`;

let folder;
let data;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'handfast-recovery-'));
  data = join(folder, 'data');
  const input = join(import.meta.dirname, 'index.ts');
  await build({ input, platform: 'node', output: { file: join(folder, 'servers.mjs') } });
  await writeFile(join(folder, 'owner.mjs'), OWNER);
});
afterAll(() => rm(folder, { recursive: true }));

/** Another process that owns the servers, in a process group of its own like a terminal's job. */
function spawnOwner(directory, { node = process.execPath, ...options } = {}) {
  const child = spawn(node, [join(folder, 'owner.mjs'), directory], {
    detached: true,
    stdio: ['pipe', 'pipe', 'inherit'],
    ...options,
  });
  const ended = once(child, 'exit');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const stop = () => child.stdin.end() && ended;
  onTestFinished(stop);
  return {
    ended,
    stop,
    next: async () => JSON.parse((await lines.next()).value),
    signalGroup: (signal) => process.kill(-Number(child.pid), signal),
  };
}

async function startBoth() {
  const lock = await lockDirectory(data);
  onTestFinished(() => lock.release());
  const servers = await Promise.all([startPostgres(data), startNats(data)]);
  onTestFinished(() => Promise.all(servers.map((server) => server.stop())));
  return servers;
}

const isRunning = async ({ pid }) => (await commandLineOf(pid)).includes('handfast-');

it('recovers from a first start that was killed while the cluster was being made', async () => {
  const owner = spawnOwner(data);
  const draft = join(data, 'postgres/data.new');
  await expect.poll(() => existsSync(join(draft, 'PG_VERSION')), { interval: 2 }).toBe(true);
  owner.signalGroup('SIGKILL');
  await owner.ended;
  expect(existsSync(draft)).toBe(true);

  const [{ url }] = await startBoth();
  expect(await query(url, 'select 1 as one')).toEqual([{ one: 1 }]);
});

it('replaces the orphans of a killed owner, and keeps their data', async () => {
  const owner = spawnOwner(data);
  const { postgres, nats } = await owner.next();
  await query(postgres.url, 'create table kept as select 7 as value');
  await expect(lockDirectory(data)).rejects.toMatchObject({ code: 'cannot_start' });
  owner.signalGroup('SIGKILL');
  await owner.ended;
  expect(await Promise.all([postgres, nats].map(isRunning))).toEqual([true, true]);

  const [{ url }] = await startBoth();
  expect(await Promise.all([postgres, nats].map(isRunning))).toEqual([false, false]);
  expect(await query(url, 'select value from kept')).toEqual([{ value: 7 }]);
});

it('does not signal a process that has come by the id of an old server', async () => {
  await (await startPostgres(data)).stop();
  const bystander = spawn('sleep', ['60']);
  onTestFinished(() => void bystander.kill());
  for (const file of ['server.pid', 'data/postmaster.pid']) {
    await writeFile(join(data, 'postgres', file), `${bystander.pid}\n`);
  }
  // Stands for a child of the old server, which takes a moment to notice that it is alone.
  const straggler = await tryLock(join(data, 'postgres/server.pid'));
  setTimeout(() => closeSync(straggler), 300);

  await startBoth();
  expect(await commandLineOf(bystander.pid)).toContain('sleep');
});

it('keeps the servers up through Ctrl-C, until their owner stops them', async () => {
  const owner = spawnOwner(data);
  const { postgres, nats } = await owner.next();
  owner.signalGroup('SIGINT');
  expect(await owner.next()).toBe('interrupted');
  expect(await query(postgres.url, 'select 1 as one')).toEqual([{ one: 1 }]);
  expect(await isRunning(nats)).toBe(true);

  expect(await owner.stop()).toEqual([0, null]);
  expect(await Promise.all([postgres, nats].map(isRunning))).toEqual([false, false]);
});

it.runIf(isRoot())('works for an ordinary user too', async () => {
  const user = { uid: 65_534, gid: 65_534 };
  const home = join(folder, 'home');
  await chmod(folder, 0o755);
  await mkdir(home);
  await chown(home, user.uid, user.gid);
  // Root's own Node may lie in its home.
  const node = join(folder, 'node');
  await copyFile(process.execPath, node);
  const PATH = [dirname(await findNats(cacheDirectory())), process.env.PATH].join(delimiter);
  const env = { ...process.env, HOME: home, PATH };

  const { postgres } = await spawnOwner('my data', { ...user, node, cwd: home, env }).next();
  expect(await query(postgres.url, 'show data_directory')).toEqual([
    { data_directory: join(home, 'my data/postgres/data') },
  ]);
});
