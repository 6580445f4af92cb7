import { ERROR_STATUS } from '@handfast/errors';
import { LOGGER, type Logger } from '@handfast/service';
import { type ArgumentsHost, type ExceptionFilter, Inject, Injectable } from '@nestjs/common';
import { failureOf, sendFailure } from '../http/failures.ts';

export const MAX_ADMIN_BODY_BYTES = 2 ** 20;

@Injectable()
export class AdminErrors implements ExceptionFilter {
  constructor(@Inject(LOGGER) private readonly logger: Logger) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const { code, message, fields } = failureOf(
      error,
      { limit: MAX_ADMIN_BODY_BYTES },
      this.logger,
    );
    sendFailure(host.switchToHttp().getResponse(), ERROR_STATUS[code], {
      error: { code, message, fields },
    });
  }
}
