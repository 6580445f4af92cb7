import { A2aError, type A2aReason } from '@handfast/a2a';
import { ERROR_STATUS, type ErrorCode, type HandfastError } from '@handfast/errors';
import { LOGGER, type Logger, SETTINGS } from '@handfast/service';
import { type ArgumentsHost, type ExceptionFilter, Inject, Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { challengeOf } from '../callers/dpop.ts';
import { failureOf, requestLimitOf, sendFailure } from '../http/failures.ts';
import type { Settings } from '../settings.ts';
import { type Binding, bindingOf } from './bindings.ts';

const REASONS: Partial<Record<ErrorCode, A2aReason>> = {
  invalid_request: 'INVALID_PARAMS',
  unauthenticated: 'UNAUTHENTICATED',
  not_permitted: 'PERMISSION_DENIED',
  connection_not_found: 'PERMISSION_DENIED',
  task_not_found: 'TASK_NOT_FOUND',
  task_not_cancelable: 'TASK_NOT_CANCELABLE',
  task_not_waiting: 'UNSUPPORTED_OPERATION',
  agent_not_found: 'AGENT_NOT_FOUND',
  unavailable: 'UNAVAILABLE',
  version_conflict: 'UNAVAILABLE',
};

export function a2aErrorOf({ code, message }: HandfastError): A2aError {
  if (code === 'limit_exceeded')
    return new A2aError('INVALID_REQUEST', message, { httpStatus: 413 });
  if (REASONS[code] === 'UNAVAILABLE') {
    return new A2aError('UNAVAILABLE', `${message} Try again shortly.`, {
      metadata: { retryable: 'true' },
    });
  }
  return new A2aError(REASONS[code] ?? 'INTERNAL_ERROR', message);
}

export function sendA2aError(reply: FastifyReply, binding: Binding, error: A2aError): void {
  const { status, body } = binding.error(error);
  if (status === 401) reply.header('www-authenticate', challengeOf(error.metadata?.['reason']));
  sendFailure(reply, status, body, binding.type);
}

/** The public listener's errors from before a handler ran, or from outside JSON-RPC. */
@Injectable()
export class A2aErrors implements ExceptionFilter {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const http = host.switchToHttp();
    const failure = failureOf(error, requestLimitOf(this.settings), this.logger);
    const { code, message } = failure;
    const request = http.getRequest<FastifyRequest>();
    // A JSON-RPC error has the status 200, which a log would take for a cosignature.
    const isForWitness = request.routeOptions.url?.startsWith('/witness/');
    if (request.method === 'POST' && code !== 'not_found' && !isForWitness) {
      sendA2aError(http.getResponse(), bindingOf(request), a2aErrorOf(failure));
    } else {
      // The name is the one that ARP's hosts use.
      sendFailure(http.getResponse(), ERROR_STATUS[code], {
        error: code === 'agent_not_found' ? 'unknown_agent' : code,
        message,
      });
    }
  }
}
