import { type AgentCard, parseJson, readDescription, withLegacyFields } from '@handfast/a2a';
import { ARP_EXTENSION_URI, buildCard } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import { FindHostedAgent, GetDocument } from '@handfast/contracts';
import { currentUrlOf, ownUrlAt, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { peerIn } from '../callers/agent-key.ts';
import type { Shown } from '../callers/credential-kind.ts';
import { Identities } from '../identities/identities.ts';
import type { Settings } from '../settings.ts';

export function peerBaseUrlOf(publicUrl: string, agent: string, peer: string): string {
  return `${publicUrl}/id/${agent}/peers/${encodeURIComponent(peer)}/`;
}

/** The cards of the endpoints at which hosted agents call their peers. */
@Injectable()
export class PeerCards {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly identities: Identities,
    private readonly bus: Bus,
  ) {}

  /** To one who has shown no key, it says nothing of the peer, not even that there is one. */
  async of(
    request: FastifyRequest,
    shown: Shown | undefined,
    isLegacy: boolean,
  ): Promise<AgentCard> {
    const { name, did, pairUrl } = await this.identities.of(request);
    const url = ownUrlAt(this.settings, request.headers.host) ?? currentUrlOf(this.settings);
    const baseUrl = peerBaseUrlOf(url, name, peerIn(request));
    const bytes = shown && (await this.ownCardOf(shown));
    const runtime = bytes
      ? readDescription(parseJson(bytes))
      : { name: 'Peer', description: `An agent that ${name} calls through its gateway.` };
    const built = buildCard({ name, did, baseUrl, pairUrl, scopes: [], runtime });
    const extensions = built.capabilities.extensions?.filter(
      ({ uri }) => uri !== ARP_EXTENSION_URI,
    );
    const card = {
      ...built,
      capabilities: { ...built.capabilities, extensions },
      securitySchemes: { agentKey: { httpAuthSecurityScheme: { scheme: 'Bearer' } } },
      securityRequirements: [{ schemes: { agentKey: { list: ['a2a'] } } }],
    };
    return isLegacy ? withLegacyFields(card) : card;
  }

  private async ownCardOf({ peer, credentials }: Shown): Promise<Buffer | undefined> {
    if (peer?.card) return Buffer.from(peer.card.base64, 'base64');
    const { agent } = await this.bus.call(FindHostedAgent, { did: credentials.callee });
    if (!agent) return undefined;
    const request = {
      name: agent.name,
      document: 'agent-card.json',
      withoutLegacyFields: true,
    } as const;
    return Buffer.from((await this.bus.call(GetDocument, request)).body);
  }
}
