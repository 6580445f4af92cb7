import { Bus } from '@handfast/bus';
import {
  FetchPeerCard,
  openSecretOf,
  type PeerCard,
  peerIdOf,
  type PeerReach,
  type PeerRecord,
  type PolicyEvent,
  type Reach,
  RegisterRemoteParty,
  type SealedReach,
  sealSecretOf,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { type Decider, EventLog } from '@handfast/event-log';
import { openReach, sealReach } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { isStandIn } from '../connections/peer-dids.ts';

interface Pair {
  agent: string;
  peer: string;
}

export const peerDecider: Decider<PeerRecord, Pair & { record: PeerRecord }, PolicyEvent> = {
  decide: (_, { record, ...data }) => [{ type: 'PeerAdded', data, content: record }],
  evolve: (_, event) => (event.type === 'PeerAdded' && event.content) || null,
};

/** The settings that belong to an endpoint at which a task was begun. */
export function reachAt(record: PeerRecord, endpoint: string): SealedReach | undefined {
  const { origin } = new URL(endpoint);
  const places = [{ ...record, url: record.endpoint }, ...(record.former ?? [])];
  // A card may move its endpoint within one origin, and is followed there without a new record.
  return (
    places.find(({ url }) => url === endpoint) ??
    places.find(({ url }) => new URL(url).origin === origin)
  );
}

/** Where the peers of hosted agents are. Each agent has its own credential for a peer. */
@Injectable()
export class PeerRecords {
  constructor(
    private readonly log: EventLog<PolicyEvent>,
    private readonly bus: Bus,
  ) {}

  find(pair: Pair): Promise<PeerRecord | null> {
    return this.log.load(peerIdOf(pair), peerDecider);
  }

  async save(pair: Pair, record: PeerRecord, actor: string): Promise<void> {
    await this.log.execute(peerIdOf(pair), peerDecider, { ...pair, record }, { actor });
  }

  async seal(pair: Pair, reach: Reach): Promise<PeerReach> {
    const sealed = await sealReach(
      peerIdOf(pair),
      reach,
      async (id, secret) =>
        (await this.bus.call(sealSecretOf('credential'), { id, secret })).sealed,
    );
    return { ...sealed, id: peerIdOf(pair) };
  }

  open(pair: Pair, reach: SealedReach): Promise<Reach> {
    return openReach(
      peerIdOf(pair),
      reach,
      async (id, sealed) =>
        (await this.bus.call(openSecretOf('credential'), { id, sealed })).secret,
    );
  }

  /** Null for a peer that has a DID of its own. */
  async of(pair: Pair): Promise<PeerRecord | null> {
    return isStandIn(pair.peer) ? this.find(pair) : null;
  }

  /** Of a peer that has no DID of its own. */
  async cardOf(record: PeerRecord | null): Promise<PeerCard> {
    if (!record)
      throw new HandfastError('card_invalid', "The peer's address is gone. Add it again.");
    const { url, origin, id, credential, oauth, tls, corrections } = record;
    const card = await this.bus.call(FetchPeerCard, {
      url,
      id,
      credential,
      oauth,
      tls,
      corrections,
    });
    // Nothing vouches for this card, so it may not send our messages and credential elsewhere.
    const now = new URL(card.interface.url).origin;
    if (now !== origin) {
      const moved = `The peer's card has moved its endpoint from ${origin} to ${now}.`;
      throw new HandfastError('card_invalid', `${moved} If that is right, add the peer again.`);
    }
    return card;
  }

  /** Makes the card the snapshot that decisions about this peer name. */
  async publish(party: string, { url, base64 }: PeerCard, actor: string): Promise<void> {
    await this.bus.call(RegisterRemoteParty, { party, card: { url, base64 }, actor });
  }
}
