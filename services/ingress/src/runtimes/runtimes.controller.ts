import { parseJson } from '@handfast/a2a';
import { bearerOf } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { AnswerTurn, PollForTurns, type RequestOf } from '@handfast/contracts';
import { ERROR_STATUS, HandfastError } from '@handfast/errors';
import { parseResponse, Poll } from '@handfast/contracts/runtime';
import { LOGGER, type Logger, SETTINGS } from '@handfast/service';
import {
  type ArgumentsHost,
  Controller,
  type ExceptionFilter,
  HttpCode,
  Inject,
  Injectable,
  Post,
  Req,
  UseFilters,
} from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Principals } from '../access/principals.ts';
import { visitOf } from '../http/admission.ts';
import { failureOf, requestLimitOf, sendFailure } from '../http/failures.ts';
import { parseInput } from '../http/input.ts';
import type { Settings } from '../settings.ts';

type Request = FastifyRequest<{
  Params: { taskId: string; decisionId: string };
  Body: Buffer | undefined;
}>;

@Injectable()
class Errors implements ExceptionFilter {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(LOGGER) private readonly logger: Logger,
  ) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const { code, message } = failureOf(error, requestLimitOf(this.settings), this.logger);
    const reply = host.switchToHttp();
    sendFailure(reply.getResponse(), ERROR_STATUS[code], { error: { code, message } });
  }
}

/** Where runtimes call the gateway: a worker for its turns, and either kind with an answer. */
@Controller()
@UseFilters(Errors)
export class RuntimesController {
  constructor(
    private readonly bus: Bus,
    private readonly principals: Principals,
  ) {}

  @Post('worker/poll')
  @HttpCode(200)
  async poll(@Req() request: Request): Promise<object> {
    const callee = await this.agentOf(request);
    const poll = parseInput(Poll, request.body?.length ? parseJson(request.body) : {});
    visitOf(request).endTurn();
    return this.bus.call(PollForTurns, { callee, ...poll });
  }

  @Post('worker/turns/:taskId/:decisionId')
  @HttpCode(200)
  async workerAnswer(@Req() request: Request): Promise<object> {
    return this.answer(request, { workerOf: await this.agentOf(request) });
  }

  @Post('callbacks/:taskId/:decisionId')
  @HttpCode(200)
  callback(@Req() request: Request): Promise<object> {
    const token = bearerOf(request.headers.authorization);
    if (!token)
      throw new HandfastError('unauthenticated', "Send the request's callback token as a bearer.");
    return this.answer(request, { token });
  }

  private answer(
    { params, headers, body = Buffer.of() }: Request,
    proof: RequestOf<typeof AnswerTurn>['proof'],
  ): Promise<object> {
    const response = parseResponse(body, headers['content-type']);
    return this.bus.call(AnswerTurn, { ...params, proof, response });
  }

  private async agentOf(request: FastifyRequest): Promise<string> {
    const { role, agent } = await this.principals.of(request);
    if (role === 'worker' && agent) return agent;
    throw new HandfastError(
      'not_permitted',
      'A worker needs a key of its own: handfast api-key create --role worker --agent AGENT',
    );
  }
}
