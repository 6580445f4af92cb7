import { within } from '@handfast/telemetry';

export interface BatchLimits<Item> {
  maxItems?: number;
  /** A batch stops growing at this total `weigh`. A heavier item travels alone. */
  maxWeight?: number;
  weigh?: (item: Item) => number;
  /** Has a batch wait this long for more items, where sharing matters more than speed. */
  gatherMs?: number;
}

/**
 * Groups items. A batch is whatever queued during this turn of the event loop, or while the
 * previous batch was in flight. So without `gatherMs`, a lone item waits for nothing.
 *
 * `flush` must not fail. If it returns a promise, the next batch waits for it.
 */
export class Batcher<Item> {
  private queue: Item[] = [];
  private draining = false;

  constructor(
    private readonly flush: (items: Item[]) => Promise<void> | void,
    private readonly limits: BatchLimits<Item> = {},
  ) {}

  get waiting(): number {
    return this.queue.length;
  }

  add(item: Item): void {
    this.queue.push(item);
    if (!this.draining) this.schedule();
  }

  private schedule(): void {
    this.draining = true;
    const { gatherMs } = this.limits;
    const drain = (): void => void this.drain();
    // A batch belongs to no one item's trace.
    within(undefined, () => (gatherMs ? setTimeout(drain, gatherMs) : setImmediate(drain)));
  }

  private async drain(): Promise<void> {
    await this.flush(this.take());
    if (this.queue.length > 0) this.schedule();
    else this.draining = false;
  }

  private take(): Item[] {
    const { maxItems = 512, maxWeight = Infinity, weigh } = this.limits;
    let count = 0;
    let weight = 0;
    for (const item of this.queue) {
      weight += weigh?.(item) ?? 0;
      if (count === maxItems || (count > 0 && weight > maxWeight)) break;
      count += 1;
    }
    return this.queue.splice(0, count);
  }
}
