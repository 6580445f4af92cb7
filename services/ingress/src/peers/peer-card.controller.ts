import { type AgentCard, versionOf } from '@handfast/a2a';
import { Controller, Get, Header, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { versionHeaderOf } from '../a2a/headers.ts';
import { Peers } from './peers.ts';

@Controller()
export class PeerCardController {
  constructor(private readonly peers: Peers) {}

  /** Stock clients fetch this without their key. The extended card describes the peer. */
  @Get('id/:name/peers/:peer/.well-known/agent-card.json')
  @Header('vary', 'A2A-Version')
  get(@Req() request: FastifyRequest): Promise<AgentCard> {
    return this.peers.cardOf(request, undefined, versionOf(versionHeaderOf(request)) !== '1.0');
  }
}
