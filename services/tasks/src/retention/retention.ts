import { Background, type Progress, SETTINGS } from '@handfast/service';
import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { Deliveries } from '../delivery/deliveries.ts';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';
import type { Ending } from '../tasks/task.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { Erasures, ERASURES_AT_ONCE, finished, type TaskSelection } from './erasures.ts';

const SWEEP_EVERY_MS = 30_000;
const EXPIRIES_AT_ONCE = 20;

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
    private readonly store: TaskStore,
    private readonly deliveries: Deliveries,
    private readonly erasures: Erasures,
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
    this.background.repeat('erase tasks under delete_after', { everyMs: 1_000 }, () =>
      this.eraseOutlived(),
    );
  }

  private async eraseOutlived(): Promise<Progress> {
    const tasks = this.db.selectFrom('tasks');
    const dated = await tasks.select('id').where('erase_at', 'is not', null).limit(1).execute();
    return dated.length > 0 ? this.erase(tasks.where('erase_at', '<', sql<Date>`now()`)) : 'idle';
  }

  private atRestFor(ms: number): TaskSelection {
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

  private async erase(due: TaskSelection): Promise<boolean> {
    if (!(await finished(due).select('id').limit(1).executeTakeFirst())) return false;
    return (await this.erasures.erase(due, null)) === ERASURES_AT_ONCE;
  }
}
