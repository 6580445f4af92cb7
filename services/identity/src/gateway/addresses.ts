import { didWebOf, mirrorHostOf } from '@handfast/arp';
import { pairUrlOf } from '@handfast/contracts';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { Settings } from '../settings.ts';

export interface AgentAddresses {
  did: string;
  baseUrl: string;
  cardUrl: string;
  pairUrl: string;
  alsoKnownAs?: string[];
}

/** Where an identity is published. It follows from settings alone, never from a request's Host. */
@Injectable()
export class Addresses {
  constructor(@Inject(SETTINGS) private readonly settings: Settings) {}

  of(name: string): AgentAddresses {
    const { HANDFAST_PUBLIC_URL: publicUrl, HANDFAST_MIRROR_SUFFIX: suffix } = this.settings;
    const baseUrl = `${publicUrl}/id/${name}/`;
    const did = name.includes('.') ? `did:web:${name}` : didWebOf(baseUrl);
    const mirror = mirrorHostOf(name, suffix);
    return {
      did,
      baseUrl,
      cardUrl: `${baseUrl}.well-known/agent-card.json`,
      pairUrl: pairUrlOf(publicUrl, did),
      ...(mirror && { alsoKnownAs: [`https://${mirror}`] }),
    };
  }
}
