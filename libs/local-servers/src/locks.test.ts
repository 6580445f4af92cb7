import { mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { fillOnce, isFilled } from './cache.ts';
import { lockDirectory } from './locks.ts';

let folder;
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'handfast-locks-'));
});
afterEach(() => rm(folder, { recursive: true }));

describe('lockDirectory', () => {
  it('makes a private folder, and refuses a second holder until the first lets go', async () => {
    const data = join(folder, 'my data/new');
    const lock = await lockDirectory(data);
    expect((await stat(data)).mode & 0o777).toBe(0o700);
    await expect(lockDirectory(data)).rejects.toMatchObject({
      code: 'cannot_start',
      message: expect.stringContaining(`in use by another Handfast (process ${process.pid})`),
    });
    await lock.release();
    await lock.release();
    await (await lockDirectory(data)).release();
  });

  it("lets one of many in, although the last holder's id now belongs to a live process", async () => {
    await writeFile(join(folder, 'lock'), `${process.ppid}\n`);
    const tries = await Promise.allSettled([1, 2, 3, 4].map(() => lockDirectory(folder)));
    const winners = tries.filter(({ status }) => status === 'fulfilled');
    expect(winners).toHaveLength(1);
    await winners[0].value.release();
  });

  it('names a folder that cannot be made', async () => {
    const file = join(folder, 'file');
    await writeFile(file, '');
    await expect(lockDirectory(file)).rejects.toMatchObject({
      code: 'cannot_start',
      message: expect.stringContaining(`Cannot use the folder ${file}`),
    });
  });
});

describe('fillOnce', () => {
  it('downloads once when several ask together, and again after a failure', async () => {
    const target = join(folder, 'program');
    const failing = vi.fn().mockRejectedValue(new Error('offline'));
    await expect(fillOnce(target, failing)).rejects.toThrow('offline');
    expect(isFilled(target)).toBe(false);

    const slowly = vi.fn(() => sleep(50));
    await Promise.all([1, 2, 3].map(() => fillOnce(target, slowly)));
    expect(slowly).toHaveBeenCalledOnce();
    expect(isFilled(target)).toBe(true);
  });
});
