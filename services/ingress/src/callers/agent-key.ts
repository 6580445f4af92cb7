import { bearerOf } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import {
  CheckApiKey,
  FindPeer,
  PeerReference,
  RefuseKey,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { type Principal, Principals } from '../access/principals.ts';
import { parseInput } from '../http/input.ts';
import type { Identity } from '../identities/identities.ts';
import type { CredentialKind, Holder, Remember, Shown } from './credential-kind.ts';

/** A DID may be pasted into the path as it is, and its own escapes are then part of it. */
export function peerIn({ url, params }: FastifyRequest): string {
  const pasted = /^\/+id\/+[^/]+\/+peers\/+(did:[^/?]+)/.exec(url)?.[1];
  return parseInput(PeerReference, pasted ?? (params as { peer: string }).peer);
}

/** The API key with which a hosted agent makes its own calls. */
@Injectable()
export class AgentKeyCredential implements CredentialKind {
  constructor(
    private readonly principals: Principals,
    private readonly bus: Bus,
  ) {}

  isShownBy({ params }: FastifyRequest): boolean {
    return 'peer' in (params as object);
  }

  async holderOf({ headers, params }: FastifyRequest, remember: Remember): Promise<Holder> {
    const [key, { peer }] = [bearerOf(headers.authorization), params as { peer: string }];
    if (!key) return null;
    return remember(['key', peer, key], async () => {
      const { role, agent } = (await this.bus.call(CheckApiKey, { key })).apiKey ?? {};
      if (role !== 'agent' || !agent) return null;
      return (await this.bus.call(FindPeer, { caller: agent, peer })).access.connectionId;
    });
  }

  /** A per-peer endpoint is public, so an admin's or owner's token is no key to it. */
  async read(request: FastifyRequest, { did }: Identity): Promise<Shown> {
    const { authorization } = request.headers;
    const peer = peerIn(request);
    const principal = await this.principals.of(request).catch((error: unknown) => {
      if (!hasCode(error, 'unauthenticated')) throw error;
      return undefined;
    });
    if (principal && principal.role !== 'admin' && principal.role !== 'owner')
      return { ...(await this.open(principal, did, peer)), apiKey: bearerOf(authorization) };
    await this.refuse(authorization ? 'wrong_key' : 'no_key', did, peer, principal);
    throw new HandfastError('unauthenticated', 'The token is missing, wrong or revoked.');
  }

  async open(principal: Principal, caller: string, peer: string): Promise<Shown> {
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
    return { credentials: { callee, proof }, peer: { card, forwardHeaders } };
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
}
