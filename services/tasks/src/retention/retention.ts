import { isTerminal, TaskState } from '@handfast/a2a';
import { Bus } from '@handfast/bus';
import { ALLOW_LIFETIME_MS, GetHeld, type TaskEvent } from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { Background, SETTINGS } from '@handfast/service';
import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Kysely, type SelectQueryBuilder, sql } from 'kysely';
import { Deliveries } from '../delivery/deliveries.ts';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';
import type { Ending } from '../tasks/task.ts';
import { streamOf, TaskStore } from '../tasks/task-store.ts';

const SWEEP_EVERY_MS = 30_000;
const ERASURES_AT_ONCE = 500;
const EXPIRIES_AT_ONCE = 20;

type Query = SelectQueryBuilder<Tables, 'tasks', object>;

const UNANSWERED: Ending = {
  state: 'TASK_STATE_CANCELED',
  reason: 'input_timeout',
  text: 'The task asked for input, and got none within HANDFAST_INPUT_TIMEOUT.',
};

/** Ends the tasks that their callers have abandoned, and erases those that have long been over. */
@Injectable()
export class Retention implements OnApplicationBootstrap {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<TaskEvent>,
    private readonly store: TaskStore,
    private readonly deliveries: Deliveries,
    private readonly bus: Bus,
    private readonly background: Background,
  ) {}

  onApplicationBootstrap(): void {
    const { HANDFAST_TASK_RETENTION: keepMs, HANDFAST_INPUT_TIMEOUT: waitMs } = this.settings;
    const paceOf = (ms: number): { everyMs: number } => ({
      everyMs: Math.max(100, Math.min(SWEEP_EVERY_MS, ms / 4)),
    });
    this.background.repeat('expire unanswered tasks', paceOf(waitMs), () => this.expire(waitMs));
    if (keepMs > 0)
      this.background.repeat('erase old tasks', paceOf(keepMs), () =>
        this.erase(this.atRestFor(keepMs)),
      );
    const outlived = this.db.selectFrom('tasks').where('erase_at', '<', sql<Date>`now()`);
    this.background.repeat('erase tasks under delete_after', { everyMs: 1_000 }, () =>
      this.erase(outlived),
    );
  }

  private atRestFor(ms: number): Query {
    return this.db
      .selectFrom('tasks')
      .where('worker', 'is', null)
      .where('waits_for', 'is', null)
      .where('updated_at', '<', sql<Date>`now() - ${ms} * interval '1 millisecond'`)
      .orderBy('updated_at');
  }

  private async expire(waitMs: number): Promise<boolean> {
    const rows = await this.atRestFor(waitMs)
      .where('state', '=', 'TASK_STATE_INPUT_REQUIRED')
      .select(['id', 'version'])
      .limit(EXPIRIES_AT_ONCE)
      .execute();
    await Promise.all(
      rows.map(async ({ id, version }) => {
        const task = await this.store.load(id);
        if (task?.version === version)
          await this.deliveries.end(id, task, { type: 'Cancel', ending: UNANSWERED });
      }),
    );
    return rows.length === EXPIRIES_AT_ONCE;
  }

  private async erase(tasks: Query): Promise<boolean> {
    let due = tasks
      .where('state', 'in', TaskState.options.filter(isTerminal))
      .select(['id', 'version', 'connection_id']);
    if (!(await due.limit(1).executeTakeFirst())) return false;
    const askedAt = performance.now();
    const held = await this.bus.call(GetHeld, {});
    if (held.everything) return false;
    due = due.where(sql<boolean>`connection_id <> all(${held.connections}::text[])`);

    const rows = await due.limit(ERASURES_AT_ONCE).execute();
    await this.eraseFinished(rows, null, askedAt);
    return rows.length === ERASURES_AT_ONCE;
  }

  /** A finished task has nothing left to decide, so its content need not be read to be erased. */
  async eraseFinished(
    rows: Pick<Tables['tasks'], 'id' | 'version' | 'connection_id'>[],
    actor: string | null,
    /** When policy was asked what is held. A hold that is placed since outwaits that answer. */
    askedAt: number,
  ): Promise<number> {
    if (performance.now() - askedAt >= ALLOW_LIFETIME_MS) return 0;
    const erasures = rows.map(({ id: taskId, version, connection_id: connectionId }) =>
      this.log
        .append(
          streamOf(taskId),
          version,
          [{ type: 'TaskErased', data: { taskId, connectionId } }],
          { actor },
        )
        .catch((error: unknown) => {
          if (!hasCode(error, 'version_conflict')) throw error;
        }),
    );
    return (await Promise.all(erasures)).filter(Boolean).length;
  }
}
