import { type AgentCard, parseJson, readDescription, withLegacyFields } from '@handfast/a2a';
import { ARP_EXTENSION_URI, buildCard } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import {
  type Credentials,
  FindHostedAgent,
  FindPeer,
  GetDocument,
  type PeerCard,
  PeerReference,
  RefuseKey,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { type Principal, Principals } from '../access/principals.ts';
import { parseInput } from '../http/input.ts';
import { Identities } from '../identities/identities.ts';
import type { Settings } from '../settings.ts';

/** A hosted agent's way to one peer. */
export interface Line {
  credentials: Credentials;
  /** None for a peer hosted here, or one whose card cannot be had just now. */
  card: PeerCard | undefined;
  /** None for a peer hosted here. */
  forwardHeaders: string[] | undefined;
}

export function peerBaseUrlOf(publicUrl: string, agent: string, peer: string): string {
  return `${publicUrl}/id/${agent}/peers/${encodeURIComponent(peer)}/`;
}

/** A DID may be pasted into the path as it is, and its own escapes are then part of it. */
function peerIn({ url, params }: FastifyRequest): string {
  const pasted = /^\/+id\/+[^/]+\/+peers\/+(did:[^/?]+)/.exec(url)?.[1];
  return parseInput(PeerReference, pasted ?? (params as { peer: string }).peer);
}

/** Admits the calls that hosted agents make. */
@Injectable()
export class Peers {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly identities: Identities,
    private readonly principals: Principals,
    private readonly bus: Bus,
  ) {}

  async open(principal: Principal, caller: string, peer: string): Promise<Line> {
    const { role, agent, actor } = principal;
    // The guard has kept an owner to their own agents.
    if (role !== 'admin' && role !== 'owner' && (role !== 'agent' || agent !== caller)) {
      await this.refuse('wrong_key', caller, peer, principal);
      throw new HandfastError('not_permitted', "The key is not this agent's own.");
    }
    const { access, card, forwardHeaders } = await this.bus
      .call(FindPeer, { caller, peer })
      .catch(async (error: unknown) => {
        if (hasCode(error, 'connection_not_found'))
          await this.refuse('no_connection', caller, peer, principal);
        throw error;
      });
    const { callee, connectionId } = access;
    const proof = { method: 'agent_key', key: actor, caller, connectionId } as const;
    return { credentials: { callee, proof }, card, forwardHeaders };
  }

  /** For a request to a per-peer endpoint. That is public, so an admin's or owner's token is no key to it. */
  async of(request: FastifyRequest): Promise<Line> {
    const { did } = await this.identities.of(request);
    const peer = peerIn(request);
    const principal = await this.principals.of(request).catch((error: unknown) => {
      if (!hasCode(error, 'unauthenticated')) throw error;
      return undefined;
    });
    if (principal && principal.role !== 'admin' && principal.role !== 'owner')
      return this.open(principal, did, peer);
    await this.refuse(request.headers.authorization ? 'wrong_key' : 'no_key', did, peer, principal);
    throw new HandfastError('unauthenticated', 'The token is missing, wrong or revoked.');
  }

  /** Has a call recorded as denied that policy would otherwise never hear of. */
  async refuse(
    fault: RequestOf<typeof RefuseKey>['fault'],
    from: string,
    to: string,
    sender: Pick<Principal, 'actor' | 'agent'> | undefined,
  ): Promise<void> {
    const holder = sender && { actor: sender.actor, agent: sender.agent };
    await this.bus.call(RefuseKey, { from, to, fault, holder });
  }

  /** The endpoint's card. Without a line it says nothing of the peer, not even that there is one. */
  async cardOf(
    request: FastifyRequest,
    line: Line | undefined,
    isLegacy: boolean,
  ): Promise<AgentCard> {
    const { name, did, pairUrl } = await this.identities.of(request);
    const baseUrl = peerBaseUrlOf(this.settings.HANDFAST_PUBLIC_URL, name, peerIn(request));
    const bytes = line && (await this.ownCardOf(line));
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

  private async ownCardOf({ card, credentials }: Line): Promise<Buffer | undefined> {
    if (card) return Buffer.from(card.base64, 'base64');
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
