import { type HandfastError, invalidRequest } from '@handfast/errors';
import { readTextFile } from './text-file.ts';

export async function readCredentialFile(path: string): Promise<string> {
  const invalid = (fault: string): HandfastError =>
    invalidRequest(`The credential file ${path} ${fault}.`);
  const text = await readTextFile(path, 16 * 1024, invalid);
  if (!text.trim()) throw invalid('is empty');
  const { Credential } = await import('@handfast/contracts');
  const { data } = Credential.safeParse(text);
  if (!data) throw invalid('must hold the secret alone: one line of up to 8192 ASCII characters');
  return data;
}
