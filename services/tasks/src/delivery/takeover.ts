import { Background, type Progress } from '@handfast/service';
import {
  type BeforeApplicationShutdown,
  Injectable,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { Deliveries } from './deliveries.ts';
import { Lease } from './lease.ts';

const SWEEP_EVERY_MS = 1_000;
const SWEEP_SIZE = 200;

/** Finds claimed tasks that nobody is delivering, so that none stays open for ever. */
@Injectable()
export class Takeover implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private stopped = false;

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly store: TaskStore,
    private readonly deliveries: Deliveries,
    private readonly lease: Lease,
    private readonly background: Background,
  ) {}

  onApplicationBootstrap(): void {
    this.background.repeat('take over tasks', { everyMs: SWEEP_EVERY_MS }, () => this.sweep());
  }

  beforeApplicationShutdown(): void {
    this.stopped = true;
  }

  private async sweep(): Promise<Progress> {
    if (this.stopped) return false;
    if (!(await this.isAnyClaimed())) return 'idle';
    const self = this.lease.id;
    const others = this.db.selectFrom('workers').select('id').where('id', '<>', self);
    const claimed = await this.db
      .selectFrom('tasks')
      .select(['id', 'worker as replica'])
      .where('worker', 'is not', null)
      .where('worker', 'not in', others)
      .execute();
    // A claim of our own is adrift if it was committed but the commit's answer never came.
    const adrift = claimed.filter(
      ({ id, replica }) => replica !== self || !this.deliveries.holds(id),
    );
    await Promise.all(
      adrift.slice(0, SWEEP_SIZE).map(async ({ id, replica }) => {
        const task = await this.store.load(id);
        if (replica && task?.replica === replica && !this.deliveries.holds(id))
          await this.deliveries.takeOver(task, replica);
      }),
    );
    return adrift.length > SWEEP_SIZE;
  }

  private async isAnyClaimed(): Promise<boolean> {
    const claimed = this.db.selectFrom('tasks').select('id').where('worker', 'is not', null);
    return (await claimed.limit(1).execute()).length > 0;
  }
}
