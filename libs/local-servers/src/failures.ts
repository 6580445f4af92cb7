import { HandfastError, messageOf } from '@handfast/errors';

export function cannotStart(sentence: string, cause?: unknown): HandfastError {
  return new HandfastError('cannot_start', sentence, { cause });
}

/** Keeps an error that already is a sentence, and makes one of any other. */
export function explain(attempt: string, error: unknown): HandfastError {
  if (error instanceof HandfastError) return error;
  return cannotStart(`Cannot ${attempt}: ${messageOf(error).replace(/\.$/, '')}.`, error);
}

/** The end of a program's output, which is where it says why it gave up. */
export function lastWords(output: string): string {
  return output
    .trim()
    .split(/\s*\n\s*/)
    .slice(-4)
    .join(' ')
    .slice(-1_000);
}
