import { closeSync, constants, ftruncateSync, openSync, writeSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cannotStart, explain } from './failures.ts';
import { run, systemTool } from './programs.ts';

const { O_APPEND, O_CREAT, O_NONBLOCK, O_RDWR } = constants;
/** From macOS's fcntl.h. Node has no name for it. */
const O_EXLOCK = 0x20;
const RETRY_MS = 25;

export interface Lock {
  release(): Promise<void>;
}

/**
 * Opens a file with an exclusive flock(2), or gives null if another holds it. The kernel drops the
 * lock when the last process that has the descriptor ends, so a lock is never stale.
 */
export async function tryLock(path: string): Promise<number | null> {
  const isMac = process.platform === 'darwin';
  let file: number | undefined;
  try {
    file = openSync(path, O_RDWR | O_CREAT | O_APPEND | (isMac ? O_EXLOCK | O_NONBLOCK : 0), 0o600);
    // Node cannot call flock(2), but a lock that a child takes on our descriptor stays ours.
    if (!isMac) await run(systemTool('flock'), ['-n', '3'], { inherit: [file] });
    return file;
  } catch (error) {
    if (file !== undefined) closeSync(file);
    const { code, status } = error as { code?: string; status?: number };
    if (isMac ? code === 'EAGAIN' : status === 1) return null;
    if (file !== undefined && code === 'ENOENT') {
      throw cannotStart('The flock program is missing. Install util-linux.', error);
    }
    throw error;
  }
}

/** Gives null if the lock is still another's after `timeoutMs`. */
export async function waitForLock(path: string, timeoutMs: number): Promise<number | null> {
  const deadline = performance.now() + timeoutMs;
  for (let pause = RETRY_MS; ; pause = Math.min(pause * 2, 500)) {
    const file = await tryLock(path);
    if (file !== null || performance.now() > deadline) return file;
    await sleep(pause);
  }
}

/** The process id in a file's first line, or null. */
export async function pidIn(path: string): Promise<number | null> {
  const pid = Number.parseInt(await readFile(path, 'utf8').catch(() => ''), 10);
  return pid > 0 ? pid : null;
}

/** Makes the folder if need be, and keeps other Handfast processes out of it. */
export async function lockDirectory(directory: string): Promise<Lock> {
  const folder = resolve(directory);
  const path = join(folder, 'lock');
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const file = await tryLock(path);
    if (file === null) {
      const pid = await pidIn(path);
      throw cannotStart(
        `The folder ${folder} is in use by another Handfast${pid ? ` (process ${pid})` : ''}. ` +
          'Stop that one, or choose another data folder.',
      );
    }
    ftruncateSync(file);
    writeSync(file, `${process.pid}\n`);
    let held = true;
    return {
      async release() {
        if (held) closeSync(file);
        held = false;
      },
    };
  } catch (error) {
    throw explain(`use the folder ${folder}`, error);
  }
}
