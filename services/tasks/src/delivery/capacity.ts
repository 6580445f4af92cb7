import { Shares } from '@handfast/batch';
import { HandfastError } from '@handfast/errors';
import { failed } from '../drivers/endings.ts';

/** What a delivery holds besides its task's content. */
const OVERHEAD_BYTES = 16 * 1024;
/** So that one caller, or one stalled agent, leaves room for the others. */
const CONNECTION_SHARE = 1 / 4;
/** Work that has begun may grow to this many times the size at which new work is refused. */
const GROWTH = 2;

export const OUTGROWN = failed(
  'task_too_large',
  "The connection's running tasks have outgrown its share of HANDFAST_MAX_RUNNING_SIZE.",
);

/** The memory of one running task. */
export interface Room {
  /** Resizes only if there is room, and says whether there is. */
  growTo(contentBytes: number): boolean;
  free(): void;
}

/** Bounds the memory of a replica's running tasks, which stay in it until their agents answer. */
export class Capacity {
  private readonly shares: Shares;

  constructor(
    maxBytes: number,
    private readonly countShed: (limit: string) => void,
  ) {
    this.shares = new Shares(maxBytes, () => CONNECTION_SHARE);
  }

  /** For a message that has yet to be decided, so that a refusal costs its caller no quota. */
  reserve(connectionId: string, contentBytes: number): Room {
    if (this.shares.hasRoom(connectionId)) return this.take(connectionId, contentBytes);
    this.countShed('HANDFAST_MAX_RUNNING_SIZE');
    const message =
      'Too much is running (HANDFAST_MAX_RUNNING_SIZE), so the message was not delivered.';
    throw new HandfastError('unavailable', message);
  }

  take(connectionId: string, contentBytes: number): Room {
    const holding = this.shares.hold(connectionId, contentBytes + OVERHEAD_BYTES);
    return {
      growTo(bytes) {
        const before = holding.amount;
        holding.resize(bytes + OVERHEAD_BYTES);
        // Ending a task that has hardly grown would free little.
        if (bytes < contentBytes + OVERHEAD_BYTES || holding.fits(GROWTH)) return true;
        holding.resize(before);
        return false;
      },
      free: () => holding.resize(0),
    };
  }
}
