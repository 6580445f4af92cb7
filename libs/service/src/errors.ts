import { HandfastError } from '@handfast/errors';
import { isOutage } from '@handfast/event-log';
import type { Logger } from './logger.ts';

/** What a caller is told. The text of an unexpected error goes to the log and nowhere else. */
export function explainError(error: unknown, logger: Logger): HandfastError {
  if (error instanceof HandfastError) return error;
  if (isOutage(error)) {
    logger.warn({ err: error }, 'The database is not answering.');
    return new HandfastError('unavailable', 'The database is not answering.');
  }
  logger.error({ err: error }, 'A request failed unexpectedly.');
  return new HandfastError('internal', "An unexpected error occurred. The gateway's log has it.");
}
