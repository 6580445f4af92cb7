import { A2aError, type AgentCard } from '@handfast/a2a';
import { Bus } from '@handfast/bus';
import { GetDocument } from '@handfast/contracts';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { CallContext } from './answer.ts';

const REFRESH_MS = 10_000;

/** The extensions that each agent's card requires. A send waits for the card only the first time. */
@Injectable()
export class RequiredExtensions {
  private readonly uris = new LRUCache<string, string[]>({
    max: 50_000,
    ttl: REFRESH_MS,
    allowStale: true,
    noDeleteOnStaleGet: true,
    allowStaleOnFetchRejection: true,
    noDeleteOnFetchRejection: true,
    fetchMethod: (name) => this.read(name),
  });

  constructor(private readonly bus: Bus) {}

  async check({ identity, extensions, peerCard }: CallContext): Promise<void> {
    // A peer refuses for itself.
    if (peerCard) return;
    // With no card to be had, the runtime is left to refuse.
    const required = (await this.uris.fetch(identity.name)) ?? [];
    const missing = required.filter((uri) => !extensions.includes(uri));
    if (missing.length > 0)
      throw new A2aError(
        'EXTENSION_SUPPORT_REQUIRED',
        `This agent requires the header A2A-Extensions to list ${missing.join(', ')}.`,
      );
  }

  private async read(name: string): Promise<string[]> {
    const request = { name, document: 'agent-card.json', withoutLegacyFields: true } as const;
    const card = JSON.parse((await this.bus.call(GetDocument, request)).body) as AgentCard;
    return (card.capabilities.extensions ?? []).flatMap(({ uri, required }) =>
      required ? uri : [],
    );
  }
}
