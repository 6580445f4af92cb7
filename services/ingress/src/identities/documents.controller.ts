import { versionOf } from '@handfast/a2a';
import { Bus } from '@handfast/bus';
import { DocumentName, GetCatalog, GetDocument, GetRevocations } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { sha256 } from '@handfast/evidence';
import { Controller, Get, Param, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { versionHeaderOf } from '../a2a/headers.ts';
import { Identities } from './identities.ts';

const Document = z.enum([...DocumentName.options, 'revocations.json', 'scope-catalog.json']);
const LONG_LIVED = ['jwks.json', 'representation.jwt'];

@Controller()
export class DocumentsController {
  constructor(
    private readonly identities: Identities,
    private readonly bus: Bus,
  ) {}

  @Get(['.well-known/:document', 'id/:name/.well-known/:document', 'id/:name/:document'])
  async get(
    @Param('document') file: string,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const document = Document.safeParse(file).data;
    if (!document) throw new HandfastError('not_found', 'There is no such document.');
    const { body } = await this.read(document, request);

    const etag = `"${sha256(body)}"`;
    reply.headers({
      etag,
      'cache-control': `public, max-age=${LONG_LIVED.includes(document) ? 300 : 60}`,
      ...(document === 'agent-card.json' && { vary: 'A2A-Version' }),
    });
    if (request.headers['if-none-match']?.includes(etag)) void reply.status(304).send();
    else
      void reply
        .type(document.endsWith('.jwt') ? 'application/jwt' : 'application/json')
        .send(body);
  }

  @Get('representation.jwt')
  representation(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.get('representation.jwt', request, reply);
  }

  private async read(
    document: z.infer<typeof Document>,
    request: FastifyRequest,
  ): Promise<{ body: string }> {
    const { name, did } = await this.identities.of(request);
    if (document === 'revocations.json') return this.bus.call(GetRevocations, { did });
    if (document === 'scope-catalog.json') return this.bus.call(GetCatalog, {});
    const withoutLegacyFields = versionOf(versionHeaderOf(request)) === '1.0';
    return this.bus.call(GetDocument, { name, document, withoutLegacyFields });
  }
}
