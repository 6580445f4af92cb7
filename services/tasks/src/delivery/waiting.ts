import { type Access, lineOf } from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { Background, type Progress, SETTINGS } from '@handfast/service';
import { Inject, Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Kysely, type SelectQueryBuilder } from 'kysely';
import { LRUCache } from 'lru-cache';
import { Allows } from '../access/allows.ts';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';
import type { Task } from '../tasks/task.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { isOfLine } from '../tasks/tasks.projection.ts';
import { Deliveries } from './deliveries.ts';
import { NEVER_TAKEN, stoppedBy } from '../drivers/endings.ts';
import { Runtimes } from '../runtimes/runtimes.ts';
import { Lease } from './lease.ts';

const SWEEP_EVERY_MS = 500;
const SWEEP_SIZE = 200;

type Query = SelectQueryBuilder<Tables, 'tasks', object>;

/** Looks after the turns that no replica has claimed, so that none waits without cause or end. */
@Injectable()
export class Waiting implements OnApplicationBootstrap {
  private readonly accesses = new LRUCache<string, Access>({ max: 10_000 });

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly store: TaskStore,
    private readonly allows: Allows,
    private readonly runtimes: Runtimes,
    private readonly deliveries: Deliveries,
    private readonly lease: Lease,
    private readonly background: Background,
  ) {}

  onApplicationBootstrap(): void {
    this.background.repeat('tend waiting turns', { everyMs: SWEEP_EVERY_MS }, () => this.sweep());
  }

  private get waiting(): Query {
    return this.db.selectFrom('tasks').where('waits_for', 'is not', null);
  }

  private async sweep(): Promise<Progress> {
    const samples = await this.waiting
      .distinctOn(['connection_id', 'callee'])
      .select(['id', 'connection_id', 'callee'])
      .execute();
    if (samples.length === 0) return 'idle';
    const since = new Date(Date.now() - this.settings.HANDFAST_QUEUE_TIMEOUT);
    const overdue = this.waiting.where('waits_for', '=', 'runtime').where('updated_at', '<', since);
    const more = await Promise.all([
      this.forEach(overdue, (task) => this.expire(task)),
      ...samples.map(({ id, connection_id, callee }) =>
        this.tend(`${connection_id} ${callee}`, id),
      ),
    ]);
    return more.includes(true);
  }

  /** Looks at all that waits in one line, of which `sampleId` is one task. */
  private async tend(key: string, sampleId: string): Promise<boolean> {
    const access = this.accesses.get(key) ?? (await this.store.load(sampleId))?.access;
    if (!access) return false;
    this.accesses.set(key, access);
    const { callee } = access;
    const all = this.waiting.where(isOfLine(lineOf(access))).where('callee', '=', callee);
    const refusal = await this.allows.confirm(access);
    if (refusal) {
      const command = { type: 'Cancel', ending: stoppedBy(refusal) } as const;
      return this.forEach(all, (task) => this.store.change(task.id, task, command));
    }
    if ((await this.runtimes.of(callee))?.runtime.kind === 'worker') return false;
    // These waited for workers, but the agent has another runtime now.
    return this.forEach(all.where('waits_for', '=', 'runtime'), async (task) => {
      if (task.waitsFor === 'runtime') await this.deliveries.resume(task);
    });
  }

  /** It is claimed first, so that no worker can take it meanwhile. */
  private async expire(task: Task): Promise<void> {
    const claim = { replica: this.lease.id, decisionId: task.decisionId };
    const { id } = task;
    const ours = await this.store.change(id, task, {
      type: 'Claim',
      ...claim,
      waitsFor: 'runtime',
    });
    await this.store.change(id, ours, { type: 'GiveUp', ...claim, ending: NEVER_TAKEN });
  }

  /** Says whether there may be more. Every replica sweeps, so another may get to a task first. */
  private async forEach(query: Query, act: (task: Task) => Promise<unknown>): Promise<boolean> {
    const rows = await query.select('id').limit(SWEEP_SIZE).execute();
    const acts = rows.map(async ({ id }) => {
      try {
        const task = await this.store.load(id);
        if (task) await act(task);
      } catch (error) {
        if (!hasCode(error, 'task_not_waiting')) throw error;
      }
    });
    await Promise.all(acts);
    return rows.length === SWEEP_SIZE;
  }
}
