import { stat } from 'node:fs/promises';
import { isRoot } from './directories.ts';
import { cannotStart } from './failures.ts';
import { run, systemTool } from './programs.ts';

export interface Account {
  uid: number;
  gid: number;
}

const NOBODY: Account = { uid: 65_534, gid: 65_534 };

/** Postgres refuses to run as root. This is whom root runs it as, and undefined for anyone else. */
export async function accountFor(cluster: string): Promise<Account | undefined> {
  if (!isRoot()) return undefined;
  if (process.platform !== 'linux') {
    throw cannotStart('Postgres does not run as root. Start Handfast as an ordinary user.');
  }
  const owner = await stat(cluster).catch(() => undefined);
  if (owner && owner.uid !== 0) return { uid: owner.uid, gid: owner.gid };

  const id = async (flag: string): Promise<number> =>
    Number(await run(systemTool('id'), [flag, 'postgres']));
  const account = await Promise.all([id('-u'), id('-g')]).then(
    ([uid, gid]) => ({ uid, gid }),
    () => NOBODY,
  );
  // Data that root has restored from a copy.
  if (owner) await run(systemTool('chown'), ['-hR', `${account.uid}:${account.gid}`, cluster]);
  return account;
}

/**
 * The name by which Postgres reaches a path that it inherits, open, as `descriptor`. Going through
 * the descriptor, another account needs no right to the folders above, so they can stay private.
 */
export function lentPath(account: Account | undefined, path: string, descriptor: number): string {
  return account ? `/proc/self/fd/${descriptor}` : path;
}
