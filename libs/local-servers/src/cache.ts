import { closeSync, existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { waitForLock } from './locks.ts';

const DOWNLOAD_TIMEOUT_MS = 15 * 60_000;

export const isFilled = (folder: string): boolean => existsSync(join(folder, 'complete'));

/**
 * Fills a folder of the cache once, however many processes ask, and again if that was cut short.
 * The programs that `fill` runs should inherit `lock`, in case they outlive this process.
 */
export async function fillOnce(
  folder: string,
  fill: (lock: number) => Promise<void>,
): Promise<void> {
  await mkdir(dirname(folder), { recursive: true });
  const lock = await waitForLock(`${folder}.lock`, DOWNLOAD_TIMEOUT_MS);
  if (lock === null) throw new Error(`another process is still downloading into ${folder}`);
  try {
    if (isFilled(folder)) return;
    await rm(folder, { recursive: true, force: true });
    await mkdir(folder);
    await fill(lock);
    await writeFile(join(folder, 'complete'), '');
  } finally {
    closeSync(lock);
  }
}
