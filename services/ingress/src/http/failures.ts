import { NO_SUCH_ROUTE } from '@handfast/admin-api';
import { HandfastError, invalidRequest, overLimit } from '@handfast/errors';
import { stringifyJson } from '@handfast/json';
import { explainError, type Logger } from '@handfast/service';
import { HttpException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Settings } from '../settings.ts';

export interface BodyLimit {
  limit: number;
  setting?: string;
  /** In place of the number of bytes. */
  words?: string;
}

export function bodyOver({ words, ...fields }: BodyLimit): HandfastError {
  const size = words ?? `${fields.limit} bytes${fields.setting ? ` (${fields.setting})` : ''}`;
  return overLimit(`The request is over the limit of ${size}.`, fields);
}

export const requestLimitOf = (
  settings: Pick<Settings, 'HANDFAST_MAX_REQUEST_SIZE'>,
): BodyLimit => ({
  limit: settings.HANDFAST_MAX_REQUEST_SIZE,
  setting: 'HANDFAST_MAX_REQUEST_SIZE',
});

/** Our error for whatever was thrown, Fastify's and Nest's own refusals included. */
export function failureOf(error: unknown, bodyLimit: BodyLimit, logger: Logger): HandfastError {
  const status =
    error instanceof HttpException
      ? error.getStatus()
      : (error as { statusCode?: number }).statusCode;
  if (status === 404) return new HandfastError('not_found', NO_SUCH_ROUTE);
  if (status === 413) return bodyOver(bodyLimit);
  if (status !== undefined && status < 500) return invalidRequest((error as Error).message);
  return explainError(error, logger);
}

export function sendFailure(
  reply: FastifyReply,
  status: number,
  body: object,
  type = 'application/json',
): void {
  if (status === 401 && !reply.hasHeader('www-authenticate'))
    reply.header('www-authenticate', 'Bearer');
  // Fastify would hang up, and a caller still sending would see a broken pipe instead of the error.
  if (status === 413 || status === 503) reply.removeHeader('connection');
  if (status === 503) reply.header('retry-after', '1');
  void reply.status(status).type(type).send(stringifyJson(body));
}
