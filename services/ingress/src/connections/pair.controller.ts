import { Did } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { FindHostedAgent } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Controller, Get, Header, Query } from '@nestjs/common';
import { z } from 'zod';
import { parseInput } from '../http/input.ts';

/** Where a card's pair URL and an invitation lead a person. Both are plain text. */
@Controller('pair')
export class PairController {
  constructor(private readonly bus: Bus) {}

  @Get()
  @Header('x-content-type-options', 'nosniff')
  async pair(@Query() query: object): Promise<string> {
    const { peer } = parseInput(z.object({ peer: Did }), query);
    const { agent } = await this.bus.call(FindHostedAgent, { did: peer });
    if (!agent) throw new HandfastError('agent_not_found', 'No such agent is hosted here.');
    return `${agent.did} answers only agents that are paired with it.

Give its owner the DID of your agent, and ask for an invitation. They make one with:

  handfast pair propose --agent ${agent.name} --peer <your agent's DID>

Accepting it gives you the bearer for ${agent.baseUrl}
`;
  }

  @Get('accept')
  accept(): string {
    return `This link is an invitation to pair. To read its terms and accept it, give the whole link to:

  handfast pair accept '<link>'
`;
  }
}
