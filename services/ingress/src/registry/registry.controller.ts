import { problemOf } from '@handfast/arpa';
import { Bus } from '@handfast/bus';
import { GetSnapshot, ListPublications, PublicationQuery, ResolveAgent } from '@handfast/contracts';
import { ERROR_STATUS } from '@handfast/errors';
import { explainError, LOGGER, type Logger } from '@handfast/service';
import {
  type ArgumentsHost,
  Controller,
  type ExceptionFilter,
  Get,
  Header,
  Inject,
  Injectable,
  Param,
  Query,
  Res,
  UseFilters,
} from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { sendFailure } from '../http/failures.ts';
import { parseInput } from '../http/input.ts';

@Injectable()
class Problems implements ExceptionFilter {
  constructor(@Inject(LOGGER) private readonly logger: Logger) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const { code, message } = explainError(error, this.logger);
    const status = ERROR_STATUS[code];
    sendFailure(
      host.switchToHttp().getResponse(),
      status,
      problemOf(status, message),
      'application/problem+json',
    );
  }
}

const ResolveQuery = z.object({ at: z.never('only the current state can be resolved').optional() });

/** ARPA's read routes. Every hosted identity is public, so they need no key. */
@Controller()
@UseFilters(Problems)
export class RegistryController {
  constructor(private readonly bus: Bus) {}

  @Get('agents')
  @Header('cache-control', 'no-cache')
  list(@Query() query: object): Promise<object> {
    return this.bus.call(ListPublications, parseInput(PublicationQuery, query));
  }

  @Get('agents/:agent')
  @Header('cache-control', 'no-cache')
  resolve(@Param() params: object, @Query() query: object): Promise<object> {
    parseInput(ResolveQuery, query);
    return this.bus.call(ResolveAgent, parseInput(ResolveAgent.request, params));
  }

  @Get('snapshots/:digest')
  async snapshot(@Param() params: object, @Res() reply: FastifyReply): Promise<void> {
    const { base64 } = await this.bus.call(GetSnapshot, parseInput(GetSnapshot.request, params));
    void reply
      .header('cache-control', 'public, max-age=31536000, immutable')
      .type('application/json')
      .send(Buffer.from(base64, 'base64'));
  }
}
