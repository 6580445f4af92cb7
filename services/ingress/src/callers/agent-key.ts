import { bearerOf } from '@handfast/arp';
import { Bus } from '@handfast/bus';
import {
  type Credentials,
  FindConnectionOfToken,
  FindPeer,
  IdentifyWorkload,
  isJwt,
  PeerReference,
  RefuseKey,
  type ReplyOf,
  type RequestOf,
  type WorkloadProof,
} from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { sha256 } from '@handfast/evidence';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { type Principal, Principals } from '../access/principals.ts';
import { parseInput } from '../http/input.ts';
import { Identities, type Identity } from '../identities/identities.ts';
import { Clients } from './clients.ts';
import type { CredentialKind, Holder, Remember, Shown } from './credential-kind.ts';
import { Recent } from './recent.ts';

const API_KEY_PREFIX = 'hf_key_';

/** One who showed a workload's token asks as the agent that it stands for, or else as nobody. */
type Sender = Pick<Principal, 'role' | 'actor' | 'agent'> & { workload?: WorkloadProof };

const isToPeer = ({ params }: FastifyRequest): boolean => 'peer' in (params as object);

const isHosted = ({ forwardHeaders }: ReplyOf<typeof FindPeer>): boolean => !forwardHeaders;

/** A DID may be pasted into the path as it is, and its own escapes are then part of it. */
export function peerIn({ url, params }: FastifyRequest): string {
  const pasted = /^\/+id\/+[^/]+\/+peers\/+(did:[^/?]+)/.exec(url)?.[1];
  return parseInput(PeerReference, pasted ?? (params as { peer: string }).peer);
}

/**
 * A hosted agent's own call: with its API key, or at `peers/` with a workload's token. At the callee's
 * URL such a token is just a bearer, which policy alone reads.
 */
@Injectable()
export class AgentKeyCredential implements CredentialKind {
  private readonly senders = new Recent<Sender | undefined>();
  private readonly peers = new Recent<ReplyOf<typeof FindPeer>>();

  constructor(
    private readonly principals: Principals,
    private readonly identities: Identities,
    private readonly clients: Clients,
    private readonly bus: Bus,
  ) {}

  isShownBy(request: FastifyRequest): boolean {
    return (
      isToPeer(request) || !!bearerOf(request.headers.authorization)?.startsWith(API_KEY_PREFIX)
    );
  }

  async holderOf(request: FastifyRequest, remember: Remember): Promise<Holder> {
    const { headers, params } = request;
    const [key, { peer }] = [bearerOf(headers.authorization), params as { peer: string }];
    if (!key) return null;
    if (!isToPeer(request)) {
      const { did } = await this.identities.of(request);
      return remember(['key at', did, key], async () => {
        const credentials = await this.credentialsAt(did, request);
        return (await this.bus.call(FindConnectionOfToken, credentials)).connectionId;
      });
    }
    return remember(['key', peer, key], async () => {
      const { role, agent } = (await this.senderOf(request)) ?? {};
      if (role !== 'agent' || !agent) return null;
      return (await this.bus.call(FindPeer, { caller: agent, peer })).access.connectionId;
    });
  }

  /** A per-peer endpoint is public, so an admin's or owner's token is no key to it. */
  async read(request: FastifyRequest, { did }: Identity): Promise<Shown> {
    const { authorization } = request.headers;
    if (!isToPeer(request))
      return {
        credentials: await this.credentialsAt(did, request),
        apiKey: bearerOf(authorization),
      };
    const peer = peerIn(request);
    const bearer = bearerOf(authorization);
    const sender = await this.senderOf(request);
    if (sender?.workload && sender.agent) {
      const shown = await this.open(request, sender, did, peer);
      return { ...shown, credentials: { ...shown.credentials, bearer } };
    }
    if (sender && !sender.workload && sender.role !== 'admin' && sender.role !== 'owner')
      return { ...(await this.open(request, sender, did, peer)), apiKey: bearer };
    await this.refuse(request, authorization ? 'wrong_key' : 'no_key', did, peer, sender);
    throw new HandfastError('unauthenticated', 'The token is missing, wrong or revoked.');
  }

  async open(
    request: FastifyRequest,
    principal: Sender,
    caller: string,
    peer: string,
  ): Promise<Shown> {
    const { role, agent, actor } = principal;
    // The guard has kept an owner to their own agents.
    if (role !== 'admin' && role !== 'owner' && (role !== 'agent' || agent !== caller)) {
      await this.refuse(request, 'wrong_key', caller, peer, principal);
      throw new HandfastError('not_permitted', "The key is not this agent's own.");
    }
    const { access, card, forwardHeaders } = await this.peers
      .of(`${caller} ${peer}`, () => this.bus.call(FindPeer, { caller, peer, actor }), isHosted)
      .catch(async (error: unknown) => {
        if (hasCode(error, 'connection_not_found'))
          await this.refuse(request, 'no_connection', caller, peer, principal);
        throw error;
      });
    const { callee } = access;
    // Between hosted agents the gate chooses the connection, unless the caller has named one.
    const connectionId =
      forwardHeaders || peer === access.connectionId ? access.connectionId : undefined;
    const method = principal.workload?.method ?? 'agent_key';
    const proof = { method, key: actor, caller, connectionId } as const;
    return { credentials: { callee, proof }, peer: { card, forwardHeaders } };
  }

  /** Has a call recorded as denied that policy would otherwise never hear of. */
  async refuse(
    request: FastifyRequest,
    fault: RequestOf<typeof RefuseKey>['fault'],
    from: string,
    to: string,
    sender: Omit<Sender, 'role'> | undefined,
  ): Promise<void> {
    const { actor, agent = null, workload } = sender ?? {};
    const [holder, client] = [actor ? { actor, agent } : undefined, this.clients.of(request)];
    await this.bus.call(RefuseKey, { from, to, fault, holder, workload, client });
  }

  private async credentialsAt(callee: string, request: FastifyRequest): Promise<Credentials> {
    const { role, agent: caller, actor: key } = (await this.senderOf(request)) ?? {};
    const method = 'agent_key';
    const isGood = role === 'agent' && caller && key;
    return { callee, proof: isGood ? { method, key, caller } : { method, fault: 'unknown_key' } };
  }

  private senderOf(request: FastifyRequest): Promise<Sender | undefined> {
    const shown = sha256(request.headers.authorization ?? '');
    const isGood = (sender?: Sender): boolean => sender?.role === 'agent' && !!sender.agent;
    return this.senders.of(shown, () => this.identify(request), isGood);
  }

  private async identify(request: FastifyRequest): Promise<Sender | undefined> {
    const token = bearerOf(request.headers.authorization) ?? '';
    if (isJwt(token)) {
      const workload = await this.bus.call(IdentifyWorkload, { token });
      // A subject that stands for no agent may be a person's, and so is no record's actor.
      const [actor, agent] = 'caller' in workload ? [workload.key, workload.caller] : ['', null];
      return { role: 'agent', actor, agent, workload };
    }
    return this.principals.of(request).catch((error: unknown) => {
      if (!hasCode(error, 'unauthenticated')) throw error;
      return undefined;
    });
  }
}
