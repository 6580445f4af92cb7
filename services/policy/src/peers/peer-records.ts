import { Bus } from '@handfast/bus';
import {
  FetchPeerCard,
  type PeerCard,
  type PeerCredential,
  type PolicyEvent,
  RegisterRemoteParty,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { type Decider, EventLog } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';
import { isStandIn } from './parties.ts';

/** What `peer add` was told, and where the card's endpoint was at that time. */
export interface PeerRecord {
  format: 1;
  url: string;
  origin: string;
  credential?: PeerCredential;
}

interface Pair {
  agent: string;
  peer: string;
}

const peerDecider: Decider<PeerRecord, Pair & { record: PeerRecord }, PolicyEvent> = {
  decide: (_, { record, ...data }) => [{ type: 'PeerAdded', data, content: record }],
  evolve: (_, event) => (event.content as PeerRecord | undefined) ?? null,
};

export const peerIdOf = ({ agent, peer }: Pair): string => `peer:${peer}:${agent}`;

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

  async locate(pair: Pair): Promise<{ card: PeerCard; credential?: PeerCredential }> {
    if (!isStandIn(pair.peer))
      return { card: await this.bus.call(FetchPeerCard, { did: pair.peer }) };
    const record = await this.find(pair);
    if (!record)
      throw new HandfastError('card_invalid', "The peer's address is gone. Add it again.");
    const { url, origin, credential } = record;
    const card = await this.bus.call(FetchPeerCard, { url, credential });
    // Nothing vouches for this card, so it may not send our messages and credential elsewhere.
    const now = new URL(card.interface.url).origin;
    if (now !== origin) {
      const moved = `The peer's card has moved its endpoint from ${origin} to ${now}.`;
      throw new HandfastError('card_invalid', `${moved} If that is right, add the peer again.`);
    }
    return { card, credential };
  }

  /** Makes the card the snapshot that decisions about this peer name. */
  async publish(party: string, { url, base64 }: PeerCard, actor: string): Promise<void> {
    await this.bus.call(RegisterRemoteParty, { party, card: { url, base64 }, actor });
  }
}
