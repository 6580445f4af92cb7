import { isObject, parseJson } from '@handfast/a2a';
import { registryMetadataOf, type Viewer } from '@handfast/arpa';
import { Bus } from '@handfast/bus';
import {
  checkHealthOf,
  type Contract,
  EvaluateAuthority,
  GetRegistryRecord,
  GetStatus,
  GetVisibleSnapshot,
  ListPublications,
  ListRegistryEvents,
  type ReplyOf,
  type RequestOf,
  ResolveAgent,
  ResolveAlias,
  ResolveHistory,
} from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import { SETTINGS } from '@handfast/service';
import {
  Controller,
  Get,
  Header,
  HttpCode,
  Inject,
  Post,
  Req,
  Res,
  UseFilters,
} from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Principals } from '../access/principals.ts';
import { bodyOver } from '../http/failures.ts';
import { parseInput } from '../http/input.ts';
import { References } from '../identities/references.ts';
import type { Settings } from '../settings.ts';
import { Problems } from './problems.ts';

const MAX_EVALUATION_BYTES = 64 * 1024;

/** ARPA's routes. A key is optional, and widens what is seen. A wrong one is refused. */
@Controller()
@UseFilters(Problems)
export class RegistryController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly principals: Principals,
    private readonly find: References,
    private readonly bus: Bus,
  ) {}

  @Get('agents')
  list(@Res() reply: FastifyReply): Promise<void> {
    return this.answer(ListPublications, reply);
  }

  @Get('agents/:agent')
  resolve(@Res() reply: FastifyReply): Promise<void> {
    return this.answer(ResolveAgent, reply);
  }

  @Get('agents/:agent/status')
  status(@Res() reply: FastifyReply): Promise<void> {
    return this.answer(GetStatus, reply);
  }

  @Get('agents/:agent/historical-resolution')
  history(@Res() reply: FastifyReply): Promise<void> {
    return this.answer(ResolveHistory, reply);
  }

  @Get(['events', 'agents/:agent/events'])
  events(@Res() reply: FastifyReply): Promise<void> {
    return this.answer(ListRegistryEvents, reply);
  }

  @Get('records/:id')
  record(@Res() reply: FastifyReply): Promise<void> {
    return this.answer(GetRegistryRecord, reply);
  }

  @Get('aliases/:alias')
  alias(@Res() reply: FastifyReply): Promise<void> {
    return this.answer(ResolveAlias, reply);
  }

  @Get('snapshots/:digest')
  async snapshot(@Res() reply: FastifyReply): Promise<void> {
    const { base64 } = await this.ask(GetVisibleSnapshot, reply, 'max-age=31536000, immutable');
    void reply
      .header('x-content-type-options', 'nosniff')
      .type('application/json')
      .send(Buffer.from(base64, 'base64'));
  }

  @Get('registry')
  @Header('cache-control', 'public, max-age=300')
  metadata(): object {
    return registryMetadataOf(this.settings.HANDFAST_PUBLIC_URL);
  }

  @Get('health')
  @Header('cache-control', 'no-store')
  async health(): Promise<object> {
    await this.bus.call(checkHealthOf('registry'), {});
    return { status: 'ok' };
  }

  @Post('authority/evaluate')
  @HttpCode(200)
  @Header('cache-control', 'no-store')
  async evaluate(@Req() request: FastifyRequest): Promise<object> {
    const viewer = await this.principals.of(request);
    const bytes = (request.body as Buffer | undefined) ?? Buffer.alloc(0);
    if (bytes.length > MAX_EVALUATION_BYTES) throw bodyOver({ limit: MAX_EVALUATION_BYTES });
    const sent = parseJson(bytes);
    if (!isObject(sent)) throw invalidRequest('The body must be a JSON object.');
    return this.bus.call(EvaluateAuthority, await this.find.evaluationOf(sent, viewer));
  }

  @Post('agents')
  register(): never {
    throw new HandfastError(
      'not_supported',
      'An agent is registered by publishing its card: see `handfast registry publish`.',
    );
  }

  @Post('reliance/evaluate')
  reliance(): never {
    throw new HandfastError('not_supported', 'This registry does not evaluate reliance.');
  }

  private async answer(contract: Contract, reply: FastifyReply): Promise<void> {
    void reply.send(await this.ask(contract, reply, 'no-cache'));
  }

  /** Asks with the path and query as the request, and for whoever holds the bearer. */
  private async ask<C extends Contract>(
    contract: C,
    reply: FastifyReply,
    caching: string,
  ): Promise<ReplyOf<C>> {
    const { request } = reply;
    const viewer: Viewer =
      request.headers.authorization === undefined ? null : await this.principals.of(request);
    const given = { ...(request.query as object), ...(request.params as object), viewer };
    const answer = await this.bus.call(
      contract,
      parseInput(contract.request, given) as RequestOf<C>,
    );
    reply
      .header('cache-control', `${viewer ? 'private' : 'public'}, ${caching}`)
      .header('vary', 'authorization, origin');
    return answer;
  }
}
