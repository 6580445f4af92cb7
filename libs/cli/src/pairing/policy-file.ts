import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import { HandfastError } from '@handfast/errors';

/** Well above what terms may hold, and well below what the admin API reads. */
const MAX_POLICY_BYTES = 128 * 1024;

export async function readPolicyFile(path: string): Promise<string> {
  const invalid = (fault: string): HandfastError =>
    new HandfastError('policy_invalid', `The policy file ${path} ${fault}.`);

  const bytes = await buffer(createReadStream(path, { end: MAX_POLICY_BYTES })).catch(
    ({ errno = 0, message }: NodeJS.ErrnoException) => {
      throw invalid(`cannot be read: ${getSystemErrorMap().get(errno)?.[1] ?? message}`);
    },
  );
  if (bytes.length > MAX_POLICY_BYTES) throw invalid(`is over ${MAX_POLICY_BYTES / 1024} KiB`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw invalid('is not UTF-8 text. Save it as UTF-8 and try again');
  }
}
