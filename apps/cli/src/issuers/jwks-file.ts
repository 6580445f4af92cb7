import { type HandfastError, invalidRequest } from '@handfast/errors';
import { readTextFile } from '../text-file.ts';

const MAX_JWKS_BYTES = 256 * 1024;

export function readJwksFile(path: string): Promise<string> {
  const invalid = (fault: string): HandfastError => invalidRequest(`The key set ${path} ${fault}.`);
  return readTextFile(path, MAX_JWKS_BYTES, invalid);
}
