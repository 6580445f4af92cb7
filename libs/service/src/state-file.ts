import { open, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { HandfastError, messageOf } from '@handfast/errors';

const FORMAT = 1;

/** Reads a file that `writeStateFile` wrote. Gives nothing if there is none. */
export async function readStateFile<State>(path: string): Promise<State | undefined> {
  let stored: { format: unknown };
  try {
    stored = { ...(JSON.parse(await readFile(path, 'utf8')) as { format: unknown }) };
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    // A parser's message quotes the text, which holds secrets.
    const problem = cause instanceof SyntaxError ? 'it is damaged' : messageOf(cause);
    throw new HandfastError('cannot_start', `Cannot read ${path}: ${problem}.`);
  }
  if (stored.format === FORMAT) return stored as State;
  throw new HandfastError('cannot_start', `${path} was not written by this version of Handfast.`);
}

/** For its owner's eyes only. A crash leaves the old file or the new one, whole. */
export async function writeStateFile(path: string, state: object): Promise<void> {
  const text = `${JSON.stringify({ format: FORMAT, ...state }, null, 2)}\n`;
  await writeFile(`${path}.new`, text, { mode: 0o600, flush: true });
  await rename(`${path}.new`, path);
  // The file may hold a new master key, which must be on disk before anything depends on it.
  const folder = await open(dirname(path));
  await folder.sync().finally(() => folder.close());
}
