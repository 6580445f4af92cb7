import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { invalidRequest, messageOf, overLimit } from '@handfast/errors';

const MAX_FILES = 2_000;

/** The cases of `policy check` lie beside the policies, and are YAML too. */
const isManifest = (name: string): boolean => /(?<!\.tests?)\.ya?ml$/i.test(name);

const isFolder = (path: string): Promise<boolean> =>
  stat(path).then(
    (found) => found.isDirectory(),
    () => false,
  );

async function* walk(folder: string, seen: Set<string>): AsyncGenerator<string> {
  // Links may run in a circle.
  const real = await realpath(folder);
  if (seen.has(real)) return;
  seen.add(real);
  for (const name of (await readdir(folder)).sort()) {
    if (name.startsWith('.') || name === 'node_modules') continue;
    const path = join(folder, name);
    // A broken link may have been a folder of entries, so it is an error.
    if ((await stat(path)).isDirectory()) yield* walk(path, seen);
    else if (isManifest(name)) yield path;
  }
}

/** The file itself, or a folder's YAML files at any depth. None is passed over in silence, or it would be pruned. */
export async function filesAt(path: string): Promise<string[]> {
  if (!(await isFolder(path))) return [path];
  const files: string[] = [];
  try {
    for await (const file of walk(path, new Set())) if (files.push(file) > MAX_FILES) break;
  } catch (error) {
    throw invalidRequest(`The folder cannot be read: ${messageOf(error)}.`);
  }
  if (files.length > MAX_FILES)
    throw overLimit(`The folder holds more YAML files than the limit of ${MAX_FILES}.`, {
      limit: MAX_FILES,
      count: files.length,
    });
  if (files.length === 0) throw invalidRequest('The folder holds no .yaml or .yml file.');
  return files;
}
