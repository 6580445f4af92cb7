import { signedTextOf } from '@handfast/arp';
import { Handles } from '@handfast/bus';
import { type ReplyOf, type RequestOf, SignTerms } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { Agents } from '../agents/agents.ts';
import { Owners } from './owners.ts';

@Controller()
export class KeysController {
  constructor(
    private readonly agents: Agents,
    private readonly owners: Owners,
  ) {}

  @Handles(SignTerms)
  async signTerms({ terms, as }: RequestOf<typeof SignTerms>): Promise<ReplyOf<typeof SignTerms>> {
    const agent = await this.agents.findByDid(terms[as]);
    if (!agent) {
      const message = `${terms[as]} is not hosted here, so this gateway cannot sign for its owner.`;
      throw new HandfastError('agent_not_found', message);
    }
    const sign = await this.owners.signerOf(agent.owner.name);
    return { principal: agent.owner.did, signature: sign(signedTextOf(terms)) };
  }
}
