import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { Agent } from '../agents/agent.ts';
import { partsOf, servedCardOf } from '../keys/card-signing.ts';
import { liveKeysOf } from '../keys/key-ring.ts';
import { KeyStore } from '../keys/key-store.ts';

/** An agent's card as it is served at another of the gateway's URLs, where it leads calls too. */
@Injectable()
export class OtherCards {
  private readonly signed = new LRUCache<string, string>({
    maxSize: 32 * 2 ** 20,
    sizeCalculation: (card) => card.length,
  });

  constructor(private readonly keyStore: KeyStore) {}

  /** A key that the gateway does not hold has signed the agent's own card alone. */
  async at(baseUrl: string, agent: Agent): Promise<string> {
    const keys = liveKeysOf(agent.keys, new Date());
    const version = [baseUrl, agent.cardModified, ...keys.map(({ kid }) => kid)].join(' ');
    const known = this.signed.get(version);
    if (known) return known;
    const { content } = partsOf(agent.card);
    const supportedInterfaces = content.supportedInterfaces.map((offered) => ({
      ...offered,
      url: `${baseUrl}a2a`,
    }));
    const card = await servedCardOf(
      { ...content, supportedInterfaces },
      { keys, jku: `${baseUrl}.well-known/jwks.json` },
      (key) => this.keyStore.signerOf(key),
    );
    this.signed.set(version, card);
    return card;
  }
}
