import { randomBytes } from 'node:crypto';
import { closeSync, existsSync } from 'node:fs';
import { readFile, rename, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cannotStart } from './failures.ts';
import { type Lock, lockDirectory, pidIn, tryLock, waitForLock } from './locks.ts';
import { commandLineOf } from './programs.ts';

/** How long a server has to stop before it is killed. */
export const STOP_TIMEOUT_MS = 20_000;

/** One server's folder, while this process owns it. */
export interface Home extends Lock {
  path: string;
  /** Goes on the server's command line, and tells it from the server of any other folder. */
  label: string;
  /**
   * A locked file that holds the server's process id. All that we start inherits it, so whoever
   * gets the lock knows that nothing from an earlier start is left running.
   */
  pidFile: number;
  previousPid: number | null;
}

/** Takes a server's folder, first stopping a server whose owner was killed. */
export async function claimHome(path: string): Promise<Home> {
  const ownership = await lockDirectory(path);
  try {
    const { dev, ino } = await stat(path, { bigint: true });
    const label = `handfast-${dev}-${ino}-local`;
    const pidPath = join(path, 'server.pid');
    const pidFile = (await tryLock(pidPath)) ?? (await stopOrphan(pidPath, label));
    const release = (): Promise<void> => {
      closeSync(pidFile);
      return ownership.release();
    };
    return { path, label, pidFile, previousPid: await pidIn(pidPath), release };
  } catch (error) {
    await ownership.release();
    throw error;
  }
}

async function stopOrphan(pidPath: string, label: string): Promise<number> {
  for (const signal of ['SIGINT', 'SIGKILL']) {
    const pid = await pidIn(pidPath);
    if (pid && (await commandLineOf(pid)).includes(label)) {
      try {
        process.kill(pid, signal);
      } catch {
        // It has just ended, or is not ours to end. The lock tells which.
      }
    }
    const pidFile = await waitForLock(pidPath, STOP_TIMEOUT_MS);
    if (pidFile !== null) return pidFile;
  }
  throw cannotStart(`A process from an earlier start still has ${pidPath} open. Stop it first.`);
}

export const passwordPath = (home: Home): string => join(home.path, 'password');

/** Generated on the first start, and the same from then on. */
export async function passwordOf(home: Home): Promise<string> {
  const path = passwordPath(home);
  if (!existsSync(path)) {
    await writeFile(`${path}.new`, randomBytes(24).toString('hex'), { mode: 0o600, flush: true });
    await rename(`${path}.new`, path);
  }
  return (await readFile(path, 'utf8')).trim();
}
