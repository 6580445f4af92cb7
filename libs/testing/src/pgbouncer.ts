import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findAll, freePort } from '@handfast/local-servers';

const [program = ''] = findAll('pgbouncer', ['/usr/sbin']);

/** For `describe.skipIf`. In CI it is required, so its absence fails the run. */
export const pgBouncerMissing: boolean = !program;
if (pgBouncerMissing && process.env['CI'] === 'true') throw new Error('CI needs pgbouncer.');

/** Starts PgBouncer on loopback, in front of one database. */
export async function startPgBouncer(
  databaseUrl: string,
  settings: Record<string, string | number>,
): Promise<{ url: string; stop(): Promise<void> }> {
  const url = new URL(databaseUrl);
  const [port, folder] = [await freePort(), await mkdtemp(join(tmpdir(), 'handfast-pgbouncer-'))];
  const all = {
    listen_addr: '127.0.0.1',
    listen_port: port,
    unix_socket_dir: '',
    auth_type: 'any',
    // It refuses to run as root.
    ...(process.getuid?.() === 0 && { user: 'nobody' }),
    ...settings,
  };
  const lines = [
    '[databases]',
    `${url.pathname.slice(1)} = host=127.0.0.1 port=${url.port} user=${url.username} password=${decodeURIComponent(url.password)}`,
    '[pgbouncer]',
    ...Object.entries(all).map(([name, value]) => `${name} = ${value}`),
  ];
  await writeFile(join(folder, 'pgbouncer.ini'), `${lines.join('\n')}\n`);
  const child = spawn(program, ['pgbouncer.ini'], {
    cwd: folder,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const ended = once(child, 'close').then(() => rm(folder, { recursive: true }));
  let log = '';
  await new Promise<void>((resolve, reject) => {
    child.stderr.on('data', (text) => (log += text).includes('process up') && resolve());
    ended.then(() => reject(new Error(log)), reject);
  });
  url.port = `${port}`;
  return { url: url.href, stop: () => (child.kill('SIGKILL'), ended) };
}
