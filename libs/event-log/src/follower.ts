import { batched } from '@handfast/batch';
import {
  type LoggedEvent,
  type LogName,
  type LogPage,
  type LogPageRequest,
  LOGS,
} from '@handfast/contracts';
import { sql } from 'kysely';
import type { AnyTables, Database } from './database.ts';

export type FollowedEvent = LoggedEvent & { log: LogName };
type Positions = Partial<Record<LogName, number>>;

export interface Following<Tables = AnyTables> {
  /** The logs to follow, each with the event types wanted, or `undefined` for all. */
  logs: Partial<Record<LogName, string[] | undefined>>;
  /** Runs in the transaction that moves the positions, so each event is applied exactly once. */
  apply(tx: Database<Tables>, events: FollowedEvent[]): Promise<void>;
}

/** Follows other services' logs by asking their owners for pages. Any number of replicas may. */
export class Follower {
  /** Returns once all that the logs held when it was called has been applied. */
  readonly catchUp: (nothing: void) => Promise<void> = batched(async () => {
    while (await this.step());
    return [];
  });

  constructor(
    private readonly db: Database,
    private readonly readLog: (log: LogName, request: LogPageRequest) => Promise<LogPage>,
    private readonly following: Following,
  ) {}

  /** Applies one page of each log, and says whether there is more. */
  private async step(): Promise<boolean> {
    const { rows } = await sql<{ positions: Positions }>`select positions from follower`.execute(
      this.db,
    );
    const before = rows[0]?.positions ?? {};

    // Effects are read before their causes, so the cause of every event read has been committed.
    const pages: [LogName, LogPage][] = [];
    for (const log of LOGS.filter((name) => name in this.following.logs).reverse()) {
      const after = before[log] ?? 0;
      const page = await this.readLog(log, { after, types: this.following.logs[log] });
      if (page.through < after) {
        throw new RangeError(`The ${log} log ends at ${page.through}, but ${after} was followed.`);
      }
      if (page.through > after) pages.unshift([log, page]);
    }
    if (pages.length === 0) return false;

    const { events, positions } = merge(pages);
    const won = await this.db.transaction().execute(async (tx) => {
      const moved = await sql`
        update follower set positions = ${JSON.stringify({ ...before, ...positions })}
        where positions = ${JSON.stringify(before)}::jsonb`.execute(tx);
      if (moved.numAffectedRows === 0n) return false;
      if (events.length > 0) await this.following.apply(tx, events);
      return true;
    });
    return !won || pages.some(([, page]) => page.cutAt !== null);
  }
}

/**
 * Orders pages by time, causes first on a tie. Where a log goes on beyond its page, later events of
 * the other logs are left for the next step, since their causes may be in the part not yet read.
 */
function merge(pages: [LogName, LogPage][]): { events: FollowedEvent[]; positions: Positions } {
  const orderOf = (time: string, log: LogName): string => `${time} ${LOGS.indexOf(log)}`;
  const [limit] = pages.flatMap(([log, { cutAt }]) => (cutAt ? orderOf(cutAt, log) : [])).sort();
  const positions: Positions = {};
  const events = pages.flatMap(([log, page]) => {
    const held = limit && page.events.find(({ time }) => orderOf(time, log) > limit);
    const through = held ? held.position - 1 : page.through;
    positions[log] = through;
    return page.events
      .filter(({ position }) => position <= through)
      .map((event) => ({ ...event, log }));
  });
  // The sort is stable, and the pages come in the order of their logs.
  events.sort((a, b) => Number(a.time > b.time) - Number(a.time < b.time));
  return { events, positions };
}
