import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';

/** `invalid` makes the error for a fault, which reads on from the file's name. */
export async function readFileBytes(
  path: string,
  maxBytes: number,
  invalid: (fault: string) => Error,
): Promise<Buffer> {
  const bytes = await buffer(createReadStream(path, { end: maxBytes })).catch(
    ({ errno = 0, message }: NodeJS.ErrnoException) => {
      throw invalid(`cannot be read: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
    },
  );
  if (bytes.length > maxBytes) throw invalid(`is over ${maxBytes / 1024} KiB`);
  return bytes;
}

export async function readTextFile(
  path: string,
  maxBytes: number,
  invalid: (fault: string) => Error,
): Promise<string> {
  const bytes = await readFileBytes(path, maxBytes, invalid);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw invalid('is not UTF-8 text. Save it as UTF-8 and try again');
  }
}
