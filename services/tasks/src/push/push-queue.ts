import type { Dialect } from '@handfast/a2a';
import type { Access, TaskEvent } from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';

/** One config's deliveries, while this replica holds their lease. */
export interface Claim {
  taskId: string;
  slot: number;
  /** Of the event that set the config. It changes when the config is replaced. */
  position: number;
  /** The task's version up to which the receiver has acknowledged. */
  through: number;
  attempts: number;
  config: Access & { dialect: Dialect };
  content: { sealed: string; contextId: string };
}

/** Longer than one delivery may take. */
const LEASE_MS = 20_000;
const CLAIMS_PER_CONNECTION = 16;

const later = (ms: number) => sql<Date>`now() + ${ms} * interval '1 millisecond'`;

/** Each config is a cursor on its task's events, so a notification is as durable as its event. */
@Injectable()
export class PushQueue {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<TaskEvent>,
  ) {}

  /** Leases configs that are behind: among `taskIds` if given, and of no `busy` connection. */
  async claim(limit: number, busy: string[], taskIds?: string[]): Promise<Claim[]> {
    const among = taskIds ? sql`and task_id = any(${taskIds}::uuid[])` : sql``;
    const { rows } = await sql<Omit<Claim, 'config' | 'content'>>`
      with due as (
        select task_id, slot,
          row_number() over (partition by pushes.connection_id order by due_at) as rank
        from pushes join tasks on tasks.id = task_id
        where tasks.version > through and due_at <= now()
          and pushes.connection_id <> all(${busy}::text[]) ${among}
      ), chosen as (
        select * from due where rank <= ${CLAIMS_PER_CONNECTION} order by rank limit ${limit}
      )
      update pushes set due_at = ${later(LEASE_MS)}
      from chosen
      where (pushes.task_id, pushes.slot) = (chosen.task_id, chosen.slot) and due_at <= now()
      returning pushes.task_id as "taskId", pushes.slot, position, through, attempts`.execute(
      this.db,
    );
    const events = await this.log.at(rows.map(({ position }) => position));
    return rows.flatMap((row) => {
      const event = events.find(({ position }) => position === row.position);
      if (event?.type !== 'PushConfigured' || !event.content) return [];
      return { ...row, config: event.data, content: event.content };
    });
  }

  /** Connections with this many deliveries under way get no more, so none can take every place. */
  isBusy(running: number): boolean {
    return running >= CLAIMS_PER_CONNECTION;
  }

  /** Saves progress and renews the lease. False if the config was deleted or replaced meanwhile. */
  async renew(claim: Claim): Promise<boolean> {
    return (await this.save(claim, LEASE_MS)) === claim.position;
  }

  async release(claim: Claim, delayMs: number): Promise<void> {
    await this.save(claim, delayMs);
  }

  private async save(claim: Claim, dueInMs: number): Promise<number | undefined> {
    const { taskId, slot, through, attempts } = claim;
    const saved = await this.db
      .updateTable('pushes')
      .set({ through: sql`greatest(through, ${through})`, attempts, due_at: later(dueInMs) })
      .where('task_id', '=', taskId)
      .where('slot', '=', slot)
      .returning('position')
      .executeTakeFirst();
    return saved?.position;
  }
}
