import { isJsonNumber, parseExact } from '@handfast/json/exact-numbers';
import { type ErrorCode, HandfastError } from '@handfast/errors';
import { readTextFile } from './text-file.ts';

/** What the admin API reads at once. */
const MAX_DOCUMENT_BYTES = 1000 * 1024;

/** The text of a file of JSON or YAML, with one kind of line end. */
export async function readDocumentText(
  path: string,
  invalid: (fault: string) => Error,
): Promise<string> {
  return (await readTextFile(path, MAX_DOCUMENT_BYTES, invalid)).replace(/\r\n?/g, '\n');
}

/** Reads a file of JSON or YAML. `what` names it in an error. */
export async function readDocumentFile(
  path: string,
  what: string,
  code: ErrorCode,
  { exactNumbers = false } = {},
): Promise<unknown> {
  const invalid = (fault: string): Error =>
    new HandfastError(code, `The ${what} ${path} ${fault}.`);
  const text = await readDocumentText(path, invalid);
  const { parseDocument, visit } = await import('yaml');
  try {
    const document = parseDocument(text, { merge: true, logLevel: 'error' });
    if (document.errors[0]) throw document.errors[0];
    visit(document, {
      Scalar(place, node) {
        const { value, source = '' } = node;
        if (exactNumbers && place !== 'key' && typeof value === 'number' && isJsonNumber(source))
          node.value = parseExact(source);
      },
    });
    return document.toJS() as unknown;
  } catch (error) {
    const [sentence = ''] = (error as Error).message.split('\n');
    throw invalid(`is neither JSON nor YAML: ${sentence.replace(/:$/, '')}`);
  }
}
