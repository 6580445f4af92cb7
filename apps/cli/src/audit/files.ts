import { createReadStream, existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { HandfastError, invalidRequest } from '@handfast/errors';
import {
  type Checkpoint,
  EXPORT_FORMAT,
  type ExportHeader,
  linesOf,
  looksLikeKey,
  noteFromFile,
  openCheckpoint,
  opensWith,
  parseHeader,
  parseKey,
  type VerifierKey,
  withHistory,
} from '@handfast/evidence';
import { Progress } from '../output/progress.ts';
import { readTextFile } from '../text-file.ts';

const CHUNK_BYTES = 256 * 1024;
const MAX_SMALL_FILE_BYTES = 64 * 1024;

const faultIn = (path: string, fault: string): HandfastError =>
  new HandfastError('evidence_invalid', `The file ${path} ${fault}.`);

/** For `catch`: puts a failure of the file system into words. */
export function cannot(verb: 'read' | 'written', path: string): (error: unknown) => never {
  return (error) => {
    const { errno, syscall } = error as NodeJS.ErrnoException;
    if (errno === undefined || syscall === undefined) throw error;
    const message = `The file ${path} cannot be ${verb}: ${getSystemErrorMap().get(errno)?.[1]}.`;
    throw invalidRequest(message);
  };
}

/** A file's bytes, with a progress bar if there is a `label`. */
export async function* chunksOf(path: string, label?: string): AsyncGenerator<Buffer> {
  const { size } = await stat(path).catch(cannot('read', path));
  const progress = label === undefined ? undefined : new Progress(label, size);
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES })) {
      yield chunk as Buffer;
      progress?.advance((chunk as Buffer).length);
    }
  } catch (error) {
    cannot('read', path)(error);
  } finally {
    progress?.end();
  }
}

/** A small file holds the text itself, or what a command printed for it with `--json`. */
async function readSaved(path: string, member: string): Promise<string> {
  const text = await readTextFile(path, MAX_SMALL_FILE_BYTES, (fault) => faultIn(path, fault));
  try {
    return String((JSON.parse(text) as Record<string, unknown>)[member]);
  } catch {
    return text;
  }
}

/** `given` is the key, or the path of a file that holds it. */
export async function keyTextOf(
  given: string,
  flag = '--key',
  command = 'audit key',
): Promise<string> {
  if (looksLikeKey(given)) return given;
  if (existsSync(given)) return readSaved(given, 'key');
  const message = `The ${flag} is neither a verifier key nor a file. \`handfast ${command}\` prints it.`;
  throw new HandfastError('evidence_invalid', message);
}

export const witnessKeyTextOf = (given: string, flag: string): Promise<string> =>
  keyTextOf(given, flag, 'witness key');

export const readKey = async (given: string): Promise<VerifierKey> =>
  parseKey(await keyTextOf(given));

/** Nothing, unless the file is an export. */
export async function readHeader(path: string): Promise<ExportHeader | undefined> {
  for await (const lines of linesOf(chunksOf(path))) {
    const first = lines.find((line) => line.length > 0);
    if (first?.includes(`"${EXPORT_FORMAT}"`)) return parseHeader(first);
    if (first) break;
  }
  return undefined;
}

/** The signed checkpoint in a file of its own, or at the start of an export. */
export async function readNote(path: string): Promise<string> {
  return (await readHeader(path))?.checkpoint ?? noteFromFile(await readSaved(path, 'checkpoint'));
}

/** The checkpoint in `path`, signed by `key` or by one that the export shows to have come before it. */
export async function readEarlier(
  path: string,
  key: VerifierKey,
  exportPath: string,
): Promise<Checkpoint> {
  const note = await readNote(path);
  const keyChanges = opensWith(note, key) ? [] : ((await readHeader(exportPath))?.keyChanges ?? []);
  return openCheckpoint(note, withHistory(key, keyChanges), `The checkpoint in ${path}`);
}
