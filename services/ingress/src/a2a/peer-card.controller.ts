import { versionOf } from '@handfast/a2a';
import { Controller, Get, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { sendDocument } from '../http/documents.ts';
import { versionHeaderOf } from './headers.ts';
import { PeerCards } from './peer-cards.ts';

/** The card comes from the program and its settings alone, so only a start can change it. */
const STARTED = Math.floor(performance.timeOrigin / 1000);

@Controller()
export class PeerCardController {
  constructor(private readonly cards: PeerCards) {}

  /** Stock clients fetch this without their key. The extended card describes the peer. */
  @Get(['agent-card.json', 'agent.json'].map((file) => `id/:name/peers/:peer/.well-known/${file}`))
  async get(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const isLegacy = versionOf(versionHeaderOf(request)) !== '1.0';
    const card = await this.cards.of(request, undefined, isLegacy);
    sendDocument(reply.header('vary', 'A2A-Version'), {
      body: JSON.stringify(card),
      modified: STARTED,
    });
  }
}
