import { type ErrorCode, HandfastError } from '@handfast/errors';
import { readTextFile } from './text-file.ts';

/** What the admin API reads at once. */
const MAX_DOCUMENT_BYTES = 1000 * 1024;

/** Reads a file of JSON or YAML. `what` names it in an error. */
export async function readDocumentFile(
  path: string,
  what: string,
  code: ErrorCode,
): Promise<unknown> {
  const invalid = (fault: string): Error =>
    new HandfastError(code, `The ${what} ${path} ${fault}.`);
  const text = await readTextFile(path, MAX_DOCUMENT_BYTES, invalid);
  const { parse } = await import('yaml');
  try {
    return parse(text.replace(/\r\n?/g, '\n'), { merge: true, logLevel: 'error' }) as unknown;
  } catch (error) {
    const [sentence = ''] = (error as Error).message.split('\n');
    throw invalid(`is neither JSON nor YAML: ${sentence.replace(/:$/, '')}`);
  }
}
