import { HandfastError } from '@handfast/errors';
import { readTextFile } from '../text-file.ts';

/** Well above what terms may hold, and well below what the admin API reads. */
const MAX_POLICY_BYTES = 128 * 1024;

export function readPolicyFile(path: string): Promise<string> {
  return readTextFile(
    path,
    MAX_POLICY_BYTES,
    (fault) => new HandfastError('policy_invalid', `The policy file ${path} ${fault}.`),
  );
}
