import { parseJson } from '@handfast/a2a';
import {
  type Acknowledgement,
  type Catalog,
  Did,
  MAX_INVITATION_LENGTH,
  PairingMessage,
} from '@handfast/arp';
import { Bus } from '@handfast/bus';
import {
  FindHostedAgent,
  GetCatalog,
  GetInboxItem,
  type HostedAgent,
  InboxId,
  InspectParty,
  type InvitationPreview,
  type PairDescription,
  PreviewInvitation,
  ReceivePairingMessage,
  type RequestProgress,
} from '@handfast/contracts';
import { ERROR_STATUS, HandfastError, invalidRequest } from '@handfast/errors';
import { LOGGER, type Logger } from '@handfast/service';
import {
  type ArgumentsHost,
  Body,
  Controller,
  type ExceptionFilter,
  Get,
  HttpCode,
  Inject,
  Injectable,
  Param,
  Post,
  Query,
  Res,
  UseFilters,
} from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { bodyOver, failureOf, sendFailure } from '../http/failures.ts';
import { parseInput } from '../http/input.ts';
import { Site } from '../pages/site.ts';

const MAX_MESSAGE_BYTES = MAX_INVITATION_LENGTH + 4 * 1024;
const MESSAGE_LIMIT = {
  limit: MAX_MESSAGE_BYTES,
  words: `${MAX_MESSAGE_BYTES / 1024} KiB for a pairing message`,
};

/** The listener's own filter would answer a POST in JSON-RPC. */
@Injectable()
class PairErrors implements ExceptionFilter {
  constructor(@Inject(LOGGER) private readonly logger: Logger) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const { code, message } = failureOf(error, MESSAGE_LIMIT, this.logger);
    const body = { error: code === 'agent_not_found' ? 'unknown_agent' : code, message };
    sendFailure(host.switchToHttp().getResponse(), ERROR_STATUS[code], body);
  }
}

function instructionsFor({ did, name, baseUrl }: HostedAgent): string {
  return `${did} answers only agents that are paired with it.

Ask its owner for an invitation:

  handfast pair request --peer ${did} --agent <your agent>

With no gateway of your own, use --key FILE in place of --agent. The owner invites you with:

  handfast pair propose --agent ${name} --peer <your agent's DID>

Accepting gives you the bearer for ${baseUrl}
`;
}

const ACCEPT_INSTRUCTIONS = `This link is an invitation to pair. To read its terms and accept it, give the whole link to:

  handfast pair accept '<link>'
`;

const NO_PEER =
  "This address names no agent: its peer must be the agent's DID. Ask the owner for the whole link.";

function readMessage(body: Buffer = Buffer.alloc(0)): unknown {
  if (body.length <= MAX_MESSAGE_BYTES) return parseJson(body);
  throw bodyOver(MESSAGE_LIMIT);
}

/** A card's pair URL: it says who the agent is, and takes pairing messages from anyone. */
@Controller('pair')
@UseFilters(PairErrors)
export class PairController {
  private readonly site = new Site('pair');

  constructor(private readonly bus: Bus) {}

  @Get()
  describe(@Query() query: object, @Res() reply: FastifyReply): Promise<void> {
    return this.pageOr(reply, async (takesJson) => {
      const agent = await this.agentOf(query);
      return takesJson ? this.descriptionOf(agent) : instructionsFor(agent);
    });
  }

  @Post()
  @HttpCode(200)
  async receive(@Query() query: object, @Body() body?: Buffer): Promise<Acknowledgement> {
    const message = parseInput(PairingMessage, readMessage(body));
    return this.bus.call(ReceivePairingMessage, {
      agent: (await this.agentOf(query)).did,
      message,
    });
  }

  @Get('requests/:id')
  request(@Param() params: object, @Res() reply: FastifyReply): Promise<void> {
    return this.pageOr(reply.header('cache-control', 'no-store'), async () => {
      const { id } = parseInput(z.object({ id: InboxId.startsWith('req_') }), params);
      const { status, invitation, expiresAt } = await this.bus.call(GetInboxItem, { id });
      return { status, invitation, expiresAt } satisfies RequestProgress;
    });
  }

  @Get('accept')
  accept(@Res() reply: FastifyReply): Promise<void> {
    return this.pageOr(reply, async () => ACCEPT_INSTRUCTIONS);
  }

  @Post('review')
  @HttpCode(200)
  review(@Body() body?: Buffer): Promise<InvitationPreview> {
    const input = parseInput(PreviewInvitation.request, readMessage(body));
    return this.bus.call(PreviewInvitation, input);
  }

  @Get('assets/:file')
  asset(@Param('file') file: string, @Res() reply: FastifyReply): Promise<void> {
    return this.site.sendAsset(reply, file);
  }

  /** A browser gets the pair page, which then asks the same address for JSON. */
  private async pageOr(
    reply: FastifyReply,
    answer: (takesJson: boolean) => Promise<string | object>,
  ): Promise<void> {
    const { accept = '' } = reply.request.headers;
    const takesJson = /application\/json/i.test(accept);
    void reply.headers({ vary: 'Accept', 'x-content-type-options': 'nosniff' });
    if (!takesJson && /text\/html/i.test(accept)) return this.site.sendPage(reply);
    void reply.send(await answer(takesJson));
  }

  private async descriptionOf({ did }: HostedAgent): Promise<PairDescription> {
    const [party, { body }] = await Promise.all([
      this.bus.call(InspectParty, { did }),
      this.bus.call(GetCatalog, {}),
    ]);
    const scopes = (JSON.parse(body) as Catalog).scopes.map(
      ({ id, label, description, risk, parameters }) => ({
        id,
        label,
        description,
        risk,
        parameters,
      }),
    );
    return { ...party, scopes };
  }

  private async agentOf(query: object): Promise<HostedAgent> {
    const { data: { peer } = {} } = z.object({ peer: Did }).safeParse(query);
    if (!peer) throw invalidRequest(NO_PEER);
    const { agent } = await this.bus.call(FindHostedAgent, { did: peer });
    if (!agent) throw new HandfastError('agent_not_found', 'No such agent is hosted here.');
    return agent;
  }
}
