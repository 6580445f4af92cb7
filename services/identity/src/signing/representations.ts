import { representationJwtOf } from '@handfast/arp';
import { Injectable } from '@nestjs/common';
import type { Agent } from '../agents/agent.ts';
import { Signers } from './signers.ts';

const DAY_MS = 86_400_000;

@Injectable()
export class Representations {
  constructor(private readonly signers: Signers) {}

  /**
   * An owner who holds the key signs it now and then. Ours is dated to the day, so that it never
   * runs out and yet is the same all day on every replica.
   */
  async of(agent: Agent): Promise<string | undefined> {
    const signer = await this.signers.ofOwner(agent);
    if (!signer) return agent.representation;
    const today = Math.floor(Date.now() / DAY_MS) * DAY_MS;
    const validity = { issuedAt: new Date(today), expiresAt: new Date(today + 365 * DAY_MS) };
    return representationJwtOf(
      { agent: agent.did, principal: agent.owner.did, ...validity },
      signer.sign,
    );
  }
}
