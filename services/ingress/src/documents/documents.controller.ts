import { versionOf } from '@handfast/a2a';
import { type Catalog, inReferenceTerms } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import {
  CheckAccess,
  DocumentName,
  GetCatalog,
  GetDocument,
  GetRevocations,
} from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { Controller, Get, Param, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { versionHeaderOf } from '../a2a/headers.ts';
import { Callers } from '../callers/callers.ts';
import { type Document, sendDocument } from '../http/documents.ts';
import { Identities, noAgentServed } from '../identities/identities.ts';

const FileName = z.enum([...DocumentName.options, 'revocations.json', 'scope-catalog.json']);
const LONG_LIVED = ['jwks.json', 'representation.jwt'];

@Controller()
export class DocumentsController {
  constructor(
    private readonly identities: Identities,
    private readonly callers: Callers,
    private readonly bus: Bus,
  ) {}

  @Get(['.well-known/:document', 'id/:name/.well-known/:document', 'id/:name/:document'])
  async get(
    @Param('document') file: string,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    // A2A 0.2 has the card at agent.json.
    const name = FileName.safeParse(file === 'agent.json' ? 'agent-card.json' : file).data;
    if (!name) throw new HandfastError('not_found', 'There is no such document.');
    const document = await this.read(name, request);
    if (document.isPrivate && !(await this.mayCall(request))) throw noAgentServed();
    if (name === 'agent-card.json') reply.header('vary', 'A2A-Version');
    sendDocument(reply, document, {
      type: name.endsWith('.jwt') ? 'application/jwt' : undefined,
      maxAge: LONG_LIVED.includes(name) ? 300 : undefined,
    });
  }

  @Get('representation.jwt')
  representation(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    return this.get('representation.jwt', request, reply);
  }

  private async mayCall(request: FastifyRequest): Promise<boolean> {
    if (!request.headers.authorization) return false;
    try {
      const { credentials } = await this.callers.of(request);
      return 'access' in (await this.bus.call(CheckAccess, credentials));
    } catch (error) {
      if (hasCode(error, 'unauthenticated', 'not_permitted', 'connection_not_found')) return false;
      throw error;
    }
  }

  private async read(
    document: z.infer<typeof FileName>,
    request: FastifyRequest,
  ): Promise<Document> {
    const { name, did } = await this.identities.of(request);
    if (document === 'revocations.json') return this.bus.call(GetRevocations, { did });
    if (document === 'scope-catalog.json') {
      const { body } = await this.bus.call(GetCatalog, {});
      return { body: JSON.stringify(inReferenceTerms(JSON.parse(body) as Catalog)) };
    }
    const withoutLegacyFields = versionOf(versionHeaderOf(request)) === '1.0';
    return this.bus.call(GetDocument, {
      name,
      document,
      withoutLegacyFields,
      host: request.headers.host,
    });
  }
}
