import { isTerminal, TaskState } from '@handfast/a2a';
import { Bus } from '@handfast/bus';
import { GetHeld, type Held, type TaskEvent } from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { type Database, EventLog } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';
import { Kysely, type SelectQueryBuilder, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { streamOf } from '../tasks/task-store.ts';

export type TaskSelection = SelectQueryBuilder<Tables, 'tasks', object>;

/** Calls wait while one batch is deleted. */
export const ERASURES_AT_ONCE = 500;

const takeTurn = (db: Database): Promise<unknown> =>
  sql`select pg_advisory_xact_lock(hashtextextended('erasure of tasks', 0))`.execute(db);

export const finished = (tasks: TaskSelection): TaskSelection =>
  tasks.where('state', 'in', TaskState.options.filter(isTerminal));

/**
 * An erasure asks what is held, and commits, under one lock, and placing a hold ends by waiting for
 * that lock. So once a hold has returned nothing of it is erased, however slow a commit may be.
 */
@Injectable()
export class Erasures {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<TaskEvent>,
    private readonly bus: Bus,
  ) {}

  /** Erases one batch of those that are finished and not held. Retention has no `actor`. */
  async erase(tasks: TaskSelection, actor: string | null): Promise<number> {
    try {
      return await this.sparingHeld(actor, (tx, held) => this.eraseIn(tx, tasks, held, actor));
    } catch (error) {
      // One of them had a push config changed meanwhile. The next batch has them all again.
      if (hasCode(error, 'version_conflict')) return 0;
      throw error;
    }
  }

  /** Runs `work` with what is held, unless everything is. */
  async sparingHeld(
    actor: string | null,
    work: (tx: Database, held: Held) => Promise<number>,
  ): Promise<number> {
    const erased = await this.db
      .transaction()
      .execute((tx) => this.sparingHeldIn(tx, actor, (held) => work(tx, held)));
    this.log.announce();
    return erased;
  }

  async sparingHeldIn(
    tx: Database,
    actor: string | null,
    work: (held: Held) => Promise<number>,
  ): Promise<number> {
    await takeTurn(tx);
    const held = await this.bus.call(GetHeld, { unattended: actor === null });
    return held.everything ? 0 : work(held);
  }

  async awaitThoseBegun(): Promise<void> {
    await takeTurn(this.db);
  }

  /** A finished task has nothing left to decide, so its content need not be read to be erased. */
  private async eraseIn(
    tx: Database,
    tasks: TaskSelection,
    held: Held,
    actor: string | null,
  ): Promise<number> {
    const { rows } = await tx.executeQuery(
      finished(tasks)
        .where(sql<boolean>`connection_id <> all(${held.connections}::text[])`)
        .select(['id', 'version', 'connection_id'])
        .limit(ERASURES_AT_ONCE),
    );
    const erasures = rows.map(({ id: taskId, version, connection_id: connectionId }) => ({
      stream: streamOf(taskId),
      version,
      events: [{ type: 'TaskErased', data: { taskId, connectionId } } as const],
    }));
    await this.log.begin(tx, erasures, actor);
    return rows.length;
  }
}
