import type { AgentCard } from '@handfast/a2a';
import {
  type AgentProfile,
  arpCardOf,
  arpJsonOf,
  didDocumentOf,
  jwksOf,
  POLICY_SCHEMA,
  resolveDidKey,
} from '@handfast/arp';
import { Handles } from '@handfast/bus';
import { GetDocument, type ReplyOf, type RequestOf, ResolveDid } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { type Agent, isPrivate } from '../agents/agent.ts';
import { Agents, OFFERED_SCOPES } from '../agents/agents.ts';
import { Addresses } from '../gateway/addresses.ts';
import { currentFormOf, isOutdated } from '../keys/card-signing.ts';
import { liveKeysOf } from '../keys/key-ring.ts';
import { Representations } from '../signing/representations.ts';
import { RemoteDocuments } from '../resolution/remote-documents.ts';
import { OtherCards } from './other-cards.ts';

const JSON_DOCUMENTS = {
  'did.json': didDocumentOf,
  'jwks.json': jwksOf,
  'arp-card.json': arpCardOf,
  'arp.json': arpJsonOf,
  'policy-schema.json': () => POLICY_SCHEMA,
} satisfies Record<string, (profile: AgentProfile) => object>;

@Controller()
export class DocumentsController {
  constructor(
    private readonly agents: Agents,
    private readonly representations: Representations,
    private readonly addresses: Addresses,
    private readonly otherCards: OtherCards,
    private readonly remote: RemoteDocuments,
  ) {}

  @Handles(GetDocument)
  async get(request: RequestOf<typeof GetDocument>): Promise<ReplyOf<typeof GetDocument>> {
    const agent = await this.agents.get(request.name);
    const document = await this.documentOf(agent, request);
    // The others hold only keys and addresses, which a partner needs to pair and to send notices.
    return { ...document, isPrivate: isPrivate(agent) && request.document === 'agent-card.json' };
  }

  private async documentOf(
    agent: Agent,
    request: RequestOf<typeof GetDocument>,
  ): Promise<ReplyOf<typeof GetDocument>> {
    switch (request.document) {
      case 'agent-card.json':
        return this.cardOf(agent, request);
      case 'representation.jwt':
        return { body: await this.representationOf(agent) };
      default:
        return { body: JSON.stringify(JSON_DOCUMENTS[request.document](this.profileOf(agent))) };
    }
  }

  @Handles(ResolveDid)
  async resolve({ did, fresh }: RequestOf<typeof ResolveDid>): Promise<ReplyOf<typeof ResolveDid>> {
    if (did.startsWith('did:key:')) return { document: resolveDidKey(did) ?? null };
    const agent = await this.agents.findByDid(did);
    if (!agent) return this.remote.resolve(did, fresh);
    const profile = this.profileOf(agent);
    return { document: didDocumentOf(profile), baseUrl: profile.baseUrl };
  }

  private async cardOf(
    agent: Agent,
    { host, withoutLegacyFields }: RequestOf<typeof GetDocument>,
  ): Promise<ReplyOf<typeof GetDocument>> {
    const baseUrl = this.addresses.elsewhere(agent, host);
    if (!baseUrl && !withoutLegacyFields) return this.legacyCardOf(agent);
    const card = baseUrl ? await this.otherCards.at(baseUrl, agent) : agent.card;
    const body = withoutLegacyFields ? JSON.stringify(currentFormOf(card)) : card;
    return { body, modified: agent.cardModified };
  }

  /**
   * An earlier release's card is signed anew when it is first asked for, so a start waits for none.
   * That changes nothing where only its owner can sign.
   */
  private async legacyCardOf(agent: Agent): Promise<ReplyOf<typeof GetDocument>> {
    const { card, cardModified } = isOutdated(agent.card)
      ? await this.agents.execute(agent.name, { type: 'Sign' }, 'identity')
      : agent;
    return { body: card, modified: cardModified };
  }

  private async representationOf(agent: Agent): Promise<string> {
    const jwt = await this.representations.of(agent);
    if (jwt) return jwt;
    throw new HandfastError('not_found', "This agent's owner has not signed a representation yet.");
  }

  private profileOf(agent: Agent): AgentProfile {
    const { name, description } = isPrivate(agent)
      ? { name: agent.name, description: 'A private agent.' }
      : (JSON.parse(agent.card) as AgentCard);
    return {
      ...this.addresses.of(agent),
      name,
      description,
      keys: liveKeysOf(agent.keys, new Date()),
      principal: agent.owner.did,
      keyChanges: agent.ownerChanges,
      createdAt: agent.createdAt,
      scopes: OFFERED_SCOPES,
    };
  }
}
