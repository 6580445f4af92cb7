import { closeSync, existsSync, openSync } from 'node:fs';
import { chmod, chown, mkdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheDirectory } from './directories.ts';
import { cannotStart } from './failures.ts';
import { type Home, passwordOf, passwordPath } from './home.ts';
import { pidIn } from './locks.ts';
import { type Account, accountFor, lentPath } from './postgres-account.ts';
import { findPostgres } from './postgres-programs.ts';
import { commandLineOf, run, serverEnvironment } from './programs.ts';
import { type LocalServer, type ServerOptions, startServer } from './server.ts';

const SETTINGS = [
  'listen_addresses=127.0.0.1',
  'unix_socket_directories=',
  'max_connections=200',
  'fsync=on',
  // An error's detail can quote a row, and the log is out of erasure's reach.
  'log_error_verbosity=terse',
  'log_min_error_statement=panic',
];

/** Starts Postgres on loopback, with its state in `directory`/postgres. */
export function startPostgres(
  directory: string,
  { port: chosenPort, report }: ServerOptions = {},
): Promise<LocalServer> {
  return startServer('Postgres', directory, chosenPort, async (home) => {
    const cluster = join(home.path, 'data');
    const isNew = !existsSync(cluster);
    if (!isNew && !existsSync(passwordPath(home))) {
      throw cannotStart(`The password file ${passwordPath(home)} is missing. Restore it.`);
    }
    const major = isNew ? undefined : Number(await readFile(join(cluster, 'PG_VERSION'), 'utf8'));
    const account = await accountFor(cluster);
    const programs = await findPostgres({ major, account, cache: cacheDirectory(), report });
    const password = encodeURIComponent(await passwordOf(home));
    if (isNew) await createCluster(home, cluster, programs, account);
    // Postgres refuses a folder that others may enter, as a restored copy often is.
    await chmod(cluster, 0o700);
    await removeStalePidFile(home, cluster);

    const settings = [...SETTINGS, `cluster_name=${home.label}`].flatMap((line) => ['-c', line]);
    const location = ['-D', lentPath(account, cluster, 4)];
    return {
      ...account,
      lend: cluster,
      command: (port) => [join(programs, 'postgres'), ...location, '-p', `${port}`, ...settings],
      url: (port) => `postgres://handfast:${password}@127.0.0.1:${port}/postgres`,
      readyLine: 'ready to accept connections',
    };
  });
}

/** The cluster gets its name only when it is whole, so a start that is cut short leaves none. */
async function createCluster(
  home: Home,
  cluster: string,
  programs: string,
  account: Account | undefined,
): Promise<void> {
  const draft = `${cluster}.new`;
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft, { mode: 0o700 });
  const paths = [draft, passwordPath(home)];
  if (account) for (const path of paths) await chown(path, account.uid, account.gid);
  const lent = paths.map((path) => openSync(path, 'r'));
  try {
    await run(
      join(programs, 'initdb'),
      [
        `--pgdata=${lentPath(account, draft, 4)}`,
        `--pwfile=${lentPath(account, passwordPath(home), 5)}`,
        '--username=handfast',
        '--auth=scram-sha-256',
        '--encoding=UTF8',
        '--locale=C',
      ],
      { ...account, cwd: '/', env: serverEnvironment(), inherit: [home.pidFile, ...lent] },
    );
  } finally {
    for (const file of lent) closeSync(file);
  }
  await rename(draft, cluster);
}

/**
 * Postgres takes any process that has the recorded id for a running server. The file is kept only
 * if it may be right: a Postgres that we did not start could be using the cluster.
 */
async function removeStalePidFile(home: Home, cluster: string): Promise<void> {
  const path = join(cluster, 'postmaster.pid');
  const pid = await pidIn(path);
  const isForeign =
    pid !== null && pid !== home.previousPid && /post(gres|master)/.test(await commandLineOf(pid));
  if (!isForeign) await rm(path, { force: true });
}
