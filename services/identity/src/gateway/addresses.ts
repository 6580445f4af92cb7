import { didWebOf, mirrorHostOf } from '@handfast/arp';
import { pairUrlOf } from '@handfast/contracts';
import { currentUrlOf, ownUrlAt, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { Settings } from '../settings.ts';

export interface AgentAddresses {
  did: string;
  baseUrl: string;
  cardUrl: string;
  pairUrl: string;
  alsoKnownAs?: string[];
}

const CARD_PATH = '.well-known/agent-card.json';

/** Where an identity is published. That is settled when it is made, and outlasts a move. */
@Injectable()
export class Addresses {
  constructor(@Inject(SETTINGS) private readonly settings: Settings) {}

  forNew(name: string): AgentAddresses {
    return this.of({ name, cardUrl: `${currentUrlOf(this.settings)}/id/${name}/${CARD_PATH}` });
  }

  of({ name, cardUrl }: { name: string; cardUrl: string }): AgentAddresses {
    const baseUrl = cardUrl.slice(0, -CARD_PATH.length);
    const did = name.includes('.') ? `did:web:${name}` : didWebOf(baseUrl);
    const mirror = mirrorHostOf(name, this.settings.HANDFAST_MIRROR_SUFFIX);
    return {
      did,
      baseUrl,
      cardUrl,
      pairUrl: pairUrlOf(currentUrlOf(this.settings), did),
      ...(mirror && { alsoKnownAs: [`https://${mirror}`] }),
    };
  }

  /** The agent's base URL at `host`, if that is one of the gateway's but not the agent's own. */
  elsewhere(
    agent: { name: string; cardUrl: string },
    host: string | undefined,
  ): string | undefined {
    const url = ownUrlAt(this.settings, host);
    return url && !agent.cardUrl.startsWith(`${url}/`) ? `${url}/id/${agent.name}/` : undefined;
  }
}
