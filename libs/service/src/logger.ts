import { currentSpan } from '@handfast/telemetry';
import type { LoggerService } from '@nestjs/common';
import pino from 'pino';

export type Logger = pino.Logger;
export const LOGGER = Symbol('logger');

/** Not all of an error's members: Postgres puts the values of a row, and so content, in `detail`. */
function serializeError(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const { name, message, stack, cause } = error;
  const code = 'code' in error ? error.code : undefined;
  return { name, code, message, stack, cause: serializeError(cause) };
}

function traceIds(): object {
  const context = currentSpan()?.spanContext();
  return context ? { trace_id: context.traceId, span_id: context.spanId } : {};
}

/** JSON lines on standard error. */
export function createLogger(service: string, level: string): Logger {
  return pino(
    {
      level,
      base: { service },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: serializeError },
      mixin: traceIds,
    },
    process.stderr,
  );
}

export function nestLoggerOf(logger: Logger): LoggerService {
  return {
    log: (message: unknown) => logger.debug(message),
    warn: (message: unknown) => logger.warn(message),
    error: (message: unknown) => logger.error(message),
  };
}
