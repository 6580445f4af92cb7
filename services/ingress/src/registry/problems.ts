import { problemOf } from '@handfast/arpa';
import { explainError, LOGGER, type Logger } from '@handfast/service';
import { type ArgumentsHost, type ExceptionFilter, Inject, Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { sendFailure } from '../http/failures.ts';

@Injectable()
export class Problems implements ExceptionFilter {
  constructor(@Inject(LOGGER) private readonly logger: Logger) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const problem = problemOf(explainError(error, this.logger));
    const reply = host
      .switchToHttp()
      .getResponse<FastifyReply>()
      .header('cache-control', 'no-store');
    sendFailure(reply, problem.status, problem, 'application/problem+json');
  }
}
