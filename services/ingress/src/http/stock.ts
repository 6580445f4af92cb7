import { Pace, Shares } from '@handfast/batch';
import { HandfastError } from '@handfast/errors';
import { shedCounter } from '@handfast/telemetry';
import type { Settings } from '../settings.ts';

export type Limit =
  'HANDFAST_MAX_OPEN_REQUESTS' | 'HANDFAST_MAX_OPEN_SIZE' | 'HANDFAST_MAX_STREAMS';

/**
 * Those who have shown nothing good cannot be told apart, so they hold shares in common. An
 * envelope's sender is known only once its body has come.
 */
export const STRANGERS = { documents: 'documents', envelopes: 'envelopes', others: 'strangers' };
const STRANGERS_PART = 1 / 4;

export const isStranger = (holder: string): boolean => Object.values(STRANGERS).includes(holder);

/** What a replica's public requests can use up, and who holds how much of it. */
export class Stock {
  readonly pace = new Pace(isStranger);
  readonly shares: Record<Limit, Shares>;
  /** By holder and oldest first, the way to cut off each request that waits for its own client. */
  private readonly laggards = new Map<string, Set<() => void>>();
  private readonly countShed = shedCounter();

  constructor(limits: Pick<Settings, Limit>) {
    const sharesOf = (limit: Limit): Shares =>
      new Shares(limits[limit], (holder) => (isStranger(holder) ? STRANGERS_PART : 1));
    this.shares = {
      HANDFAST_MAX_OPEN_REQUESTS: sharesOf('HANDFAST_MAX_OPEN_REQUESTS'),
      HANDFAST_MAX_OPEN_SIZE: sharesOf('HANDFAST_MAX_OPEN_SIZE'),
      HANDFAST_MAX_STREAMS: sharesOf('HANDFAST_MAX_STREAMS'),
    };
  }

  /** Among strangers a newcomer displaces the slow, who could otherwise keep the share for ever. */
  assertRoom(holder: string, limit: Limit): void {
    const hasRoom = (): boolean => this.shares[limit].hasRoom(holder);
    if (isStranger(holder) && limit !== 'HANDFAST_MAX_STREAMS')
      this.displace(holder, limit, hasRoom);
    if (!hasRoom()) throw this.refusalAt(limit);
  }

  refusalAt(limit: Limit): HandfastError {
    this.countShed(limit);
    return new HandfastError('unavailable', `The gateway is at its limit (${limit}).`);
  }

  /** Gives the function to call once the client has caught up. */
  awaitClient(holder: string, cutOff: () => void): () => void {
    const cuts = this.laggards.get(holder) ?? new Set();
    this.laggards.set(holder, cuts.add(cutOff));
    return () => {
      if (cuts.delete(cutOff) && cuts.size === 0) this.laggards.delete(holder);
    };
  }

  /** Cuts off the holder's laggards until `isEnough`. */
  displace(holder: string, limit: Limit, isEnough: () => boolean): void {
    for (const cutOff of this.laggards.get(holder) ?? []) {
      if (isEnough()) return;
      this.countShed(limit);
      cutOff();
    }
  }
}
