import { HandfastError } from '@handfast/errors';

/** A key, checkpoint, receipt or export that does not hold up. */
export function invalid(message: string): HandfastError {
  return new HandfastError('evidence_invalid', message);
}
