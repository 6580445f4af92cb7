import { existsSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '@handfast/errors';
import { fillOnce, isFilled } from './cache.ts';
import { cannotStart } from './failures.ts';
import type { Account } from './postgres-account.ts';
import { findAll, run, serverEnvironment } from './programs.ts';
import type { ServerOptions } from './server.ts';

const OLDEST_MAJOR = 15;
const DOWNLOADED_MAJOR = 18;
const DEBIAN_FOLDER = '/usr/lib/postgresql';

interface Search extends Pick<ServerOptions, 'report'> {
  /** The version that wrote the data, which no other can open. */
  major: number | undefined;
  account: Account | undefined;
  cache: string;
}

/** The folder that holds `postgres` and `initdb`. */
export async function findPostgres({ major, account, cache, report }: Search): Promise<string> {
  const suits = async (folder: string): Promise<boolean> => {
    const found = await majorOf(folder, account);
    return major ? found === major : found >= OLDEST_MAJOR;
  };
  for (const folder of await installedFolders()) if (await suits(folder)) return folder;

  const wanted = major
    ? `Postgres ${major}, which wrote this data,`
    : `Postgres ${OLDEST_MAJOR} or newer`;
  const install = `Install it (Debian's package is postgresql${major ? `-${major}` : ''}), with initdb on PATH.`;
  const version = major ?? DOWNLOADED_MAJOR;
  const download = join(cache, `postgres-${version}`);
  const prefix = join(download, 'env');
  if (!isFilled(download)) {
    const [micromamba] = findAll('micromamba');
    if (!micromamba) throw cannotStart(`${wanted} is not installed. ${install}`);
    report?.(`Downloading Postgres ${version} from conda-forge. This happens once.`);
    const create = ['create', '-y', '-q', '-r', join(cache, 'mamba'), '-p', prefix];
    const source = ['-c', 'conda-forge', '--override-channels', `postgresql=${version}`];
    await fillOnce(download, async (lock) => {
      await run(micromamba, [...create, ...source], { inherit: [lock] });
    }).catch((cause: unknown) => {
      const reason = messageOf(cause);
      throw cannotStart(`${wanted} could not be downloaded (${reason}). ${install}`, cause);
    });
  }
  const folder = join(prefix, 'bin');
  if (await suits(folder)) return folder;
  throw cannotStart(`${wanted} is needed, and the copy in ${prefix} does not run. ${install}`);
}

async function installedFolders(): Promise<string[]> {
  const versions = await readdir(DEBIAN_FOLDER).catch(() => []);
  const newestFirst = versions.sort((a, b) => Number(b) - Number(a));
  const copies = findAll(
    'initdb',
    newestFirst.map((version) => join(DEBIAN_FOLDER, version, 'bin')),
  );
  const folders = await Promise.all(copies.map(async (path) => dirname(await realpath(path))));
  return [...new Set(folders)].filter((folder) => existsSync(join(folder, 'postgres')));
}

/** NaN for a copy that `account` cannot run, such as one in root's home. */
async function majorOf(folder: string, account: Account | undefined): Promise<number> {
  const options = { ...account, cwd: '/', env: serverEnvironment() };
  const banner = await run(join(folder, 'postgres'), ['--version'], options).catch(() => '');
  return Number(/\d+/.exec(banner)?.[0]);
}
