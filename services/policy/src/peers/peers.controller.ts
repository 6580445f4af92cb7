import { Bus, Handles } from '@handfast/bus';
import {
  type Access,
  FetchPeerCard,
  FindPeer,
  FindSenderConnections,
  OpenPeer,
  type PeerCard,
  type PeerRecord,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError, hasCode, messageOf } from '@handfast/errors';
import { sha256 } from '@handfast/evidence';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { Pairs } from '../agreements/pairs.ts';
import { Connections } from '../connections/connections.ts';
import type { Tables } from '../migrations.ts';
import { observedAccessOf, ObservedCases } from '../observing/observed-cases.ts';
import { isStandIn } from '../connections/peer-dids.ts';
import { type Candidate, PeerConnections } from './peer-connections.ts';
import { PeerNames } from './peer-names.ts';
import { PeerRecords, reachAt } from './peer-records.ts';

const NO_CONNECTION =
  'The agent has no connection or agreement that lets it call this peer. Accept an invitation from its owner, or, if it knows no ARP, run `handfast peer add`.';

@Controller()
export class PeersController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly connections: Connections,
    private readonly candidates: PeerConnections,
    private readonly pairs: Pairs,
    private readonly observed: ObservedCases,
    private readonly records: PeerRecords,
    private readonly names: PeerNames,
    private readonly bus: Bus,
  ) {}

  @Handles(FindPeer)
  async find({
    caller,
    peer,
    actor,
  }: RequestOf<typeof FindPeer>): Promise<ReplyOf<typeof FindPeer>> {
    const meanings = await this.names.meaningsOf(peer);
    let [found] = await this.candidates.from(caller, meanings);
    // Once two agents have had a connection, the gate keeps it up.
    if (!found && actor) {
      for (const callee of meanings) await this.pairs.settle({ caller, callee }, actor);
      [found] = await this.candidates.from(caller, meanings);
    }
    for (const callee of found ? [] : meanings)
      if (await this.observed.of(callee)) return { access: observedAccessOf(caller, callee) };
    // Nobody here speaks for an agent that is hosted elsewhere.
    if (!found || found.partner === caller)
      throw new HandfastError('connection_not_found', NO_CONNECTION);
    const access = { connectionId: found.connectionId, caller, callee: found.callee };
    if (!found.partner) return { access };
    const record = await this.records.of({ agent: caller, peer: found.callee });
    const card = await this.currentCardOf(found, record);
    return { access, card, forwardHeaders: record?.forwardHeaders ?? [] };
  }

  @Handles(OpenPeer)
  async open({
    connectionId,
    caller,
    callee,
    at,
    refused,
  }: RequestOf<typeof OpenPeer>): Promise<ReplyOf<typeof OpenPeer>> {
    const { partner, terms } = await this.connections.get(connectionId);
    if (partner !== callee || terms.audience !== caller) return { route: null };
    if (!isStandIn(callee)) {
      const card = await this.partnerCardOf({ connectionId, caller, callee }, refused);
      return { route: { card, token: await this.bearerFor(connectionId, refused) } };
    }
    const pair = { agent: caller, peer: callee };
    const record = await this.records.of(pair);
    // A task stays where it was begun, whatever has become of the card.
    const card = await this.records.cardOf(record).catch((error: unknown) => {
      if (!at || hasCode(error, 'unavailable')) throw error;
      return undefined;
    });
    const reach = record && (at ? reachAt(record, at) : record);
    if (!reach) throw new HandfastError('card_invalid', 'The address of this task is forgotten.');
    return { route: { card, ...(await this.records.open(pair, reach)) } };
  }

  @Handles(FindSenderConnections)
  async ofSender({
    agent,
    sender,
  }: RequestOf<typeof FindSenderConnections>): Promise<ReplyOf<typeof FindSenderConnections>> {
    const [granted, held] = await Promise.all([
      this.candidates.from(sender, [agent]),
      this.candidates.from(agent, [sender]),
    ]);
    return { granted, held };
  }

  /** The partner puts a renewal into force before it says so, so a refusal may be the first news. */
  private async bearerFor(connectionId: string, refused?: string): Promise<string | undefined> {
    const { successor, pending } = await this.connections.get(connectionId);
    if (successor) return this.bearerFor(successor, refused);
    return this.connections.bearerOf(pending && refused === connectionId ? pending : connectionId);
  }

  /** The bearer is opened, and shown, only for a card that its host withholds from strangers. */
  private async partnerCardOf(
    { connectionId, caller, callee: did }: Access,
    refused?: string,
  ): Promise<PeerCard> {
    try {
      return await this.bus.call(FetchPeerCard, { did }).catch(async (error: unknown) => {
        const bearer = hasCode(error, 'not_found') && (await this.bearerFor(connectionId, refused));
        if (!bearer) throw error;
        return this.bus.call(FetchPeerCard, { did, caller: { did: caller, bearer } });
      });
    } catch (error) {
      if (!hasCode(error, 'not_found')) throw error;
      throw new HandfastError('upstream_invalid', messageOf(error));
    }
  }

  /**
   * A decision names the callee's card, so that is registered first. If it cannot be had now, the
   * last one serves: stored tasks can then be read, and a delivery fails with the reason.
   */
  private async currentCardOf(
    candidate: Candidate,
    record: PeerRecord | null,
  ): Promise<PeerCard | undefined> {
    const { caller, callee, isUsable } = candidate;
    const { snapshot } =
      (await this.db
        .selectFrom('registrations')
        .select('snapshot')
        .where('did', '=', callee)
        .executeTakeFirst()) ?? {};
    if (snapshot && !isUsable) return undefined;
    const fetched = isStandIn(callee) ? this.records.cardOf(record) : this.partnerCardOf(candidate);
    const card = await fetched.catch((error: unknown) => {
      if (!snapshot || hasCode(error, 'unavailable')) throw error;
    });
    if (!card) return undefined;
    if (sha256(Buffer.from(card.base64, 'base64')) !== snapshot)
      await this.records.publish(callee, card, caller.slice(0, 256));
    return card;
  }
}
