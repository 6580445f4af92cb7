import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '@handfast/errors';
import { fillOnce, isFilled } from './cache.ts';
import { cacheDirectory } from './directories.ts';
import { cannotStart } from './failures.ts';
import { passwordOf } from './home.ts';
import { findAll, run } from './programs.ts';
import { type LocalServer, type ServerOptions, startServer } from './server.ts';

const INSTALL = 'Install nats-server 2.9 or newer, and put it on PATH.';

/** Starts NATS with JetStream on loopback, with its state in `directory`/nats. */
export function startNats(directory: string, options: ServerOptions = {}): Promise<LocalServer> {
  return startServer('NATS', directory, options.port, async (home) => {
    const program = await findNats(cacheDirectory(), options.report);
    const password = await passwordOf(home);
    const config = join(home.path, 'server.conf');
    const authorization = { user: 'handfast', password };
    await writeFile(config, JSON.stringify({ authorization }, null, 2), { mode: 0o600 });
    const settings = ['-c', config, '--name', home.label, '-js', '-sd', home.path];
    return {
      command: (port) => [program, ...settings, '-a', '127.0.0.1', '-p', `${port}`],
      url: (port) => `nats://handfast:${encodeURIComponent(password)}@127.0.0.1:${port}`,
      readyLine: 'Server is ready',
    };
  });
}

export async function findNats(cache: string, report?: ServerOptions['report']): Promise<string> {
  const [installed] = findAll('nats-server', ['/usr/sbin']);
  if (installed) return installed;

  const folder = join(cache, 'nats');
  if (!isFilled(folder)) {
    if (findAll('apt-get').length === 0) throw cannotStart(`NATS is not installed. ${INSTALL}`);
    report?.("Downloading the system's nats-server package. This happens once.");
    await fillOnce(folder, (lock) => unpackDebianPackage(folder, lock)).catch((cause: unknown) => {
      const reason = messageOf(cause);
      throw cannotStart(`NATS could not be downloaded (${reason}). ${INSTALL}`, cause);
    });
  }
  return join(folder, 'usr/sbin/nats-server');
}

/** Apt checks the package's signature. With lists of its own, it needs no root and installs nothing. */
async function unpackDebianPackage(folder: string, lock: number): Promise<void> {
  const work = join(folder, 'download');
  await mkdir(join(work, 'lists/partial'), { recursive: true });
  await mkdir(join(work, 'cache/archives/partial'), { recursive: true });
  const apt = ['-q', '-o', `Dir::State::Lists=${work}/lists`, '-o', `Dir::Cache=${work}/cache`];
  const options = { cwd: work, inherit: [lock] };
  // One broken source fails the update, although another may have the package.
  const updateFailure = await run('apt-get', [...apt, 'update'], options).then(
    () => undefined,
    (error: unknown) => error,
  );
  await run('apt-get', [...apt, 'download', 'nats-server'], options).catch((error: unknown) => {
    throw updateFailure ?? error;
  });
  const archives = (await readdir(work)).filter((name) => name.endsWith('.deb'));
  await run('dpkg-deb', ['-x', ...archives, folder], options);
  await rm(work, { recursive: true });
}
