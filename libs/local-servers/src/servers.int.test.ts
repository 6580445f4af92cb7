import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { connectionOptions } from '@handfast/bus';
import { query } from '@handfast/testing/databases';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startNats, startPostgres } from './index.ts';
import { findNats } from './nats.ts';
import { commandLineOf } from './programs.ts';

let parent;
let data;
beforeAll(async () => {
  parent = await mkdtemp(join(tmpdir(), 'handfast-servers-'));
  data = relative(process.cwd(), join(parent, "Ada's $data folder"));
});
afterAll(() => rm(parent, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

async function started(start, directory = data) {
  const server = await start(directory);
  onTestFinished(() => server.stop());
  return server;
}

async function natsAt(url) {
  const connection = await connect({ ...connectionOptions(url, 'test'), reconnect: false });
  onTestFinished(() => connection.close());
  return jetstreamManager(connection);
}

const refusal = (text) => ({ code: 'cannot_start', message: expect.stringContaining(text) });

describe.each([
  ['postgres', startPostgres, (url) => query(url, 'select'), /password authentication failed/],
  ['nats', startNats, natsAt, /Authorization Violation/],
])('%s', (name, start, use, wrongPassword) => {
  it('admits only its own password, which is private and lasts', async () => {
    const first = await started(start);
    const url = new URL(first.url);
    await use(url.href);
    expect(await commandLineOf(first.pid)).toContain('127.0.0.1');
    expect(await commandLineOf(first.pid)).not.toContain(url.password);
    expect((await stat(join(data, name, 'password'))).mode & 0o777).toBe(0o600);
    await expect(use(first.url.replace(url.password, 'wrong'))).rejects.toThrow(wrongPassword);

    await first.stop();
    expect(new URL((await started(start)).url).password).toBe(url.password);
    expect(await Promise.race([first.exited, Promise.resolve('silent')])).toBe('silent');
  });

  it('leaves the server of a live owner alone', async () => {
    const { url } = await started(start);
    await expect(start(data)).rejects.toMatchObject(refusal('in use by another Handfast'));
    await use(url);
  });

  it('reports its own death, and starts again', async () => {
    const { pid, exited } = await started(start);
    process.kill(pid, 'SIGKILL');
    expect(await exited).toContain('stopped unexpectedly (signal SIGKILL)');
    await use((await started(start)).url);
  });

  it('names a port that is in use', async () => {
    const listener = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void listener.close());
    await once(listener, 'listening');
    const { port } = listener.address();
    await expect(start(data, { port })).rejects.toMatchObject(refusal(`port ${port} is in use`));
  });
});

it('keeps rows across a restart, and in a copy of the folder', async () => {
  const first = await started(startPostgres);
  await query(first.url, `create table kept as select 'é' as value`);
  await first.stop();
  const copy = join(parent, 'copy');
  await cp(data, copy, { recursive: true });

  for (const directory of [data, copy]) {
    const { url } = await started(startPostgres, directory);
    expect(await query(url, `select value, current_setting('fsync') as fsync from kept`)).toEqual([
      { value: 'é', fsync: 'on' },
    ]);
  }
});

it('keeps JetStream messages across a restart', async () => {
  const first = await started(startNats);
  const manager = await natsAt(first.url);
  await manager.streams.add({ name: 'KEPT', subjects: ['kept'] });
  await manager.jetstream().publish('kept', 'hello');
  await first.stop();

  const { streams } = await natsAt((await started(startNats)).url);
  expect((await streams.getMessage('KEPT', { seq: 1 })).string()).toBe('hello');
});

describe('what to install', () => {
  it('is the Postgres that wrote the data', async () => {
    const home = join(parent, 'future/postgres');
    await mkdir(join(home, 'data'), { recursive: true });
    await writeFile(join(home, 'data/PG_VERSION'), '99\n');
    await writeFile(join(home, 'password'), 'secret');
    vi.stubEnv('PATH', parent);
    await expect(startPostgres(join(parent, 'future'))).rejects.toMatchObject(
      refusal('Postgres 99, which wrote this data, is not installed. Install it'),
    );
  });

  it.skipIf(existsSync('/usr/sbin/nats-server'))('is nats-server', async () => {
    vi.stubEnv('PATH', parent);
    await expect(findNats(parent)).rejects.toMatchObject(refusal('Install nats-server'));
  });
});
