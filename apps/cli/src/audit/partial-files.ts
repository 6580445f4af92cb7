// A file is written under another name, and gets its own only once it is whole.
import { randomInt } from 'node:crypto';
import { readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

/** Not by the id of the process, which in a container is the same in every run. */
export const partialOf = (path: string): string => `${path}.${randomInt(1e12)}.part`;

/** Removes what runs that were killed have left: it may be large, and hold callers' messages. */
export async function removePartials(path: string): Promise<void> {
  const [folder, name] = [dirname(path), basename(path)];
  for (const other of await readdir(folder)) {
    if (other.startsWith(name) && /^\.\d+\.part$/.test(other.slice(name.length)))
      await rm(join(folder, other), { force: true });
  }
}
