import type { ReadEvent } from '@handfast/contracts';

type Report = Pick<
  Extract<ReadEvent, { type: 'TasksRead' }>['data'],
  'count' | 'since' | 'taskIds' | 'unnamed'
>;

const MINUTE_MS = 60_000;
const REST_MS = 5_000;
export const MAX_NAMED = 10_000;

/**
 * One minute's reads by one reader and method. The first is reported at once, a task not yet named
 * within seconds, and mere polling at the minute's end. So a minute makes 13 reports at most.
 */
export class Tally {
  private readonly named = new Set<string>();
  private pending: Report | undefined;
  private reportedAt = -Infinity;

  constructor(private readonly openedAt: number) {}

  add(taskIds: string[], now: number): void {
    const pending = (this.pending ??= {
      count: 0,
      since: new Date(now).toISOString(),
      taskIds: [],
    });
    pending.count += 1;
    for (const id of taskIds) {
      if (this.named.has(id)) continue;
      if (this.named.size === MAX_NAMED) pending.unnamed = (pending.unnamed ?? 0) + 1;
      else {
        this.named.add(id);
        pending.taskIds.push(id);
      }
    }
  }

  isOver(now: number): boolean {
    return now - this.openedAt >= MINUTE_MS;
  }

  /** Hands over what is due to be recorded. */
  take(now: number): Report | undefined {
    const { pending, reportedAt } = this;
    if (!pending) return undefined;
    const isNews = reportedAt === -Infinity || pending.taskIds.length > 0;
    if (!this.isOver(now) && !(isNews && now - reportedAt >= REST_MS)) return undefined;
    [this.pending, this.reportedAt] = [undefined, now];
    return pending;
  }
}
