// A file is written under another name, and gets its own only once it is whole.
import { randomInt } from 'node:crypto';
import { link, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { UsageError } from '../usage.ts';

interface Draft {
  append: (data: Buffer | string) => Promise<void>;
  /** Puts what has been appended on the disk, and gives the path at which to read it back. */
  flush: () => Promise<string>;
}

/** Removes what runs that were killed have left: it may be large, and hold callers' messages. */
export async function removePartials(path: string): Promise<void> {
  const [folder, name] = [dirname(path), basename(path)];
  for (const other of await readdir(folder)) {
    if (other.startsWith(name) && /^\.\d+\.part$/.test(other.slice(name.length)))
      await rm(join(folder, other), { force: true });
  }
}

/**
 * The file appears once `fill` has succeeded or not at all, and for its owner alone: inputs hold
 * messages. Unless it `mayReplace`, it fails where the name has been taken, however late.
 */
export async function writeWhole<Result>(
  path: string,
  { mayReplace }: { mayReplace: boolean },
  fill: (draft: Draft) => Promise<Result>,
): Promise<Result> {
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile()) throw new UsageError(`${path} is not a regular file.`);
  await removePartials(path);
  // Not by the id of the process, which in a container is the same in every run.
  const partial = `${path}.${randomInt(1e12)}.part`;
  const file = await open(partial, 'wx', 0o600);
  const flush = (): Promise<string> => file.sync().then(() => partial);
  try {
    const result = await fill({ append: (data) => file.appendFile(data), flush });
    await (mayReplace ? rename : link)(await flush(), path);
    return result;
  } finally {
    await file.close();
    await rm(partial, { force: true });
  }
}
