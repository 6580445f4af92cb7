import { batched } from '@handfast/batch';
import { EVENTS_OF, type LogName, LOGS, upcast } from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { type RawBuilder, sql } from 'kysely';
import type { AnyTables, Database } from './database.ts';
import type { AnyEvent } from './events.ts';
import {
  type FollowedEvent,
  type Marks,
  type ReadLog,
  readTogether,
  type WantedLogs,
} from './read-together.ts';
import { type Replay } from './rebuild.ts';

export interface Following<Tables = AnyTables, Event extends AnyEvent = AnyEvent> {
  logs: WantedLogs;
  /** Set where `apply` writes these tables and does nothing else, so that they can be rebuilt. */
  tables?: string[];
  /** Leaves events in the shape in which they were written, rather than today's. */
  asWritten?: boolean;
  /** Runs in the transaction that moves the positions, so each event is applied exactly once. */
  apply(tx: Database<Tables>, events: FollowedEvent<Event>[]): Promise<void>;
}

/** How far each log has been followed, for a query that must see that together with its own tables. */
export const FOLLOWED: RawBuilder<Marks> = sql`(select positions from follower)`;

async function readMarks(db: Database): Promise<Marks> {
  const { rows } = await sql<{ positions: Marks }>`select positions from follower`.execute(db);
  return rows[0]?.positions ?? {};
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
    private readonly readLog: ReadLog,
    private readonly following: Following,
    private readonly definitions = EVENTS_OF,
  ) {}

  /** The logs whose owners do not answer, and the others that have events yet to be applied. */
  async lag(): Promise<{ down: LogName[]; waiting: LogName[] }> {
    const { logs } = this.following;
    const marks = await readMarks(this.db);
    const lag = { down: [] as LogName[], waiting: [] as LogName[] };
    const reads = LOGS.filter((log) => log in logs).map(async (log) => {
      try {
        const { events, more } = await readTogether(this.readLog, { [log]: logs[log] }, marks);
        if (events.length > 0 || more) lag.waiting.push(log);
      } catch (error) {
        if (!hasCode(error, 'unavailable')) throw error;
        lag.down.push(log);
      }
    });
    await Promise.all(reads);
    return lag;
  }

  /** Applies the logs again, as far as they have been followed. */
  replay(): Replay {
    const { logs, tables = [] } = this.following;
    const done: Marks = {};
    const advance = async (tx: Database): Promise<void> => {
      const goal = await readMarks(tx);
      const lastOf = (log: LogName): number => goal[log]?.position ?? 0;
      while (LOGS.some((log) => (done[log]?.position ?? 0) < lastOf(log))) {
        const { events, marks } = await readTogether(this.readLog, logs, done);
        await this.apply(
          tx,
          events.filter(({ log, position }) => position <= lastOf(log)),
        );
        for (const log of LOGS) {
          const mark = marks[log];
          if (mark) done[log] = mark.position < lastOf(log) ? mark : goal[log];
        }
        if (Object.keys(marks).length === 0)
          throw new HandfastError(
            'log_diverged',
            'A log is shorter than it was when it was followed.',
          );
      }
    };
    return { tables, lock: 'follower', advance };
  }

  private apply(tx: Database, events: FollowedEvent[]): Promise<void> {
    const current = (event: FollowedEvent) => upcast(this.definitions[event.log], event);
    return this.following.apply(tx, this.following.asWritten ? events : events.map(current));
  }

  /** Applies one page of each log, and says whether there is more. */
  private async step(): Promise<boolean> {
    const before = await readMarks(this.db);
    const { events, marks, more } = await readTogether(this.readLog, this.following.logs, before);
    if (Object.keys(marks).length === 0) return false;

    const won = await this.db.transaction().execute(async (tx) => {
      const moved = await sql`
        update follower set positions = ${JSON.stringify({ ...before, ...marks })}
        where positions = ${JSON.stringify(before)}::jsonb`.execute(tx);
      if (moved.numAffectedRows === 0n) return false;
      if (events.length > 0) await this.apply(tx, events);
      return true;
    });
    return !won || more;
  }
}
