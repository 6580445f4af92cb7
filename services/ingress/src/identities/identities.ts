import { agentNamesOfHost } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { FindHostedAgent, Name, pairUrlOf } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { currentUrlOf, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import type { Settings } from '../settings.ts';

export interface Identity {
  name: string;
  did: string;
  pairUrl: string;
}

export const noAgentServed = (): HandfastError =>
  new HandfastError('agent_not_found', 'No agent is served at this address.');

/** Finds the identity that a request is for. A name keeps its DID for ever, so finds are cached. */
@Injectable()
export class Identities {
  private readonly known = new LRUCache<string, Identity>({ max: 50_000 });

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly bus: Bus,
  ) {}

  /** By the base URL's name, or else by `Host`. Forwarding headers are anyone's to set, and are ignored. */
  async of({ params, headers }: FastifyRequest): Promise<Identity> {
    const { name } = params as { name?: string };
    const names =
      name === undefined
        ? agentNamesOfHost(headers.host ?? '', this.settings.HANDFAST_MIRROR_SUFFIX)
        : [name];
    for (const candidate of names) {
      const identity = this.known.get(candidate) ?? (await this.find(candidate));
      if (identity) return identity;
    }
    throw noAgentServed();
  }

  private async find(text: string): Promise<Identity | undefined> {
    const name = Name.safeParse(text).data;
    const agent = name && (await this.bus.call(FindHostedAgent, { name })).agent;
    if (!agent) return undefined;
    const identity = {
      name,
      did: agent.did,
      pairUrl: pairUrlOf(currentUrlOf(this.settings), agent.did),
    };
    this.known.set(name, identity);
    return identity;
  }
}
