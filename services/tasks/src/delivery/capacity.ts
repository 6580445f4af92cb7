import { HandfastError } from '@handfast/errors';

/** What a delivery holds besides its task's content. */
const OVERHEAD_BYTES = 16 * 1024;
/** So that one caller, or one stalled agent, leaves room for the others. */
const CONNECTION_SHARE = 1 / 4;

/** Bounds the memory of a replica's running tasks, which stay in it until their agents answer. */
export class Capacity {
  private total = 0;
  private readonly byConnection = new Map<string, number>();

  constructor(
    private readonly maxBytes: number,
    private readonly countShed: (limit: string) => void,
  ) {}

  assertRoom(connectionId: string): void {
    const own = this.byConnection.get(connectionId) ?? 0;
    if (this.total < this.maxBytes && own < this.maxBytes * CONNECTION_SHARE) return;
    this.countShed('HANDFAST_MAX_RUNNING_SIZE');
    const message =
      'Too much is running (HANDFAST_MAX_RUNNING_SIZE), so the message was not delivered.';
    throw new HandfastError('unavailable', message);
  }

  /** Gives the function that frees it. */
  take(connectionId: string, contentBytes: number): () => void {
    const bytes = contentBytes + OVERHEAD_BYTES;
    this.add(connectionId, bytes);
    return () => this.add(connectionId, -bytes);
  }

  private add(connectionId: string, bytes: number): void {
    const own = (this.byConnection.get(connectionId) ?? 0) + bytes;
    this.total += bytes;
    if (own > 0) this.byConnection.set(connectionId, own);
    else this.byConnection.delete(connectionId);
  }
}
