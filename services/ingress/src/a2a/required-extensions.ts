import { A2aError, type AgentCard } from '@handfast/a2a';
import { Bus } from '@handfast/bus';
import { GetDocument } from '@handfast/contracts';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { CallContext } from './answer.ts';

const REFRESH_MS = 10_000;

interface Requirement {
  uris: string[];
  isPrivate?: boolean;
}

/** The extensions that each agent's card requires. A send waits for the card only the first time. */
@Injectable()
export class RequiredExtensions {
  private readonly requirements = new LRUCache<string, Requirement>({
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
    const { uris = [], isPrivate } = (await this.requirements.fetch(identity.name)) ?? {};
    const missing = uris.filter((uri) => !extensions.includes(uri));
    if (missing.length === 0) return;
    // The sender is not known yet, and may be a stranger.
    const named = isPrivate ? 'the extensions that its card requires' : missing.join(', ');
    throw new A2aError(
      'EXTENSION_SUPPORT_REQUIRED',
      `This agent requires the header A2A-Extensions to list ${named}.`,
    );
  }

  private async read(name: string): Promise<Requirement> {
    const request = { name, document: 'agent-card.json', withoutLegacyFields: true } as const;
    const { body, isPrivate } = await this.bus.call(GetDocument, request);
    const { extensions = [] } = (JSON.parse(body) as AgentCard).capabilities;
    return { uris: extensions.flatMap(({ uri, required }) => (required ? uri : [])), isPrivate };
  }
}
