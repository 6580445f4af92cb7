import { batched } from '@handfast/batch';
import { sql } from 'kysely';
import type { AnyTables, Database } from './database.ts';
import {
  type FollowedEvent,
  type Marks,
  type ReadLog,
  readTogether,
  type WantedLogs,
} from './read-together.ts';

export interface Following<Tables = AnyTables> {
  logs: WantedLogs;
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
    private readonly readLog: ReadLog,
    private readonly following: Following,
  ) {}

  /** Applies one page of each log, and says whether there is more. */
  private async step(): Promise<boolean> {
    const { rows } = await sql<{ positions: Marks }>`select positions from follower`.execute(
      this.db,
    );
    const before = rows[0]?.positions ?? {};
    const { events, marks, more } = await readTogether(this.readLog, this.following.logs, before);
    if (Object.keys(marks).length === 0) return false;

    const won = await this.db.transaction().execute(async (tx) => {
      const moved = await sql`
        update follower set positions = ${JSON.stringify({ ...before, ...marks })}
        where positions = ${JSON.stringify(before)}::jsonb`.execute(tx);
      if (moved.numAffectedRows === 0n) return false;
      if (events.length > 0) await this.following.apply(tx, events);
      return true;
    });
    return !won || more;
  }
}
