import { isTerminal } from '@handfast/a2a';
import { Bus, Handles } from '@handfast/bus';
import {
  AwaitErasures,
  EraseTasks,
  GetHeld,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { validate as isUuid } from 'uuid';
import { Deliveries } from '../delivery/deliveries.ts';
import type { Tables } from '../migrations.ts';
import { TaskStore } from '../tasks/task-store.ts';
import type { Ending } from '../tasks/task.ts';
import { Erasures, finished } from './erasures.ts';

const BATCH_SIZE = 200;

const ERASED: Ending = {
  state: 'TASK_STATE_CANCELED',
  reason: 'erased',
  text: "The task's content was erased.",
};

@Controller()
export class ErasureController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly store: TaskStore,
    private readonly deliveries: Deliveries,
    private readonly erasures: Erasures,
    private readonly bus: Bus,
  ) {}

  /** A task that still runs is canceled first. Age alone cancels none. */
  @Handles(EraseTasks)
  async erase({
    taskId,
    taskIds,
    connectionId,
    before,
    actor,
  }: RequestOf<typeof EraseTasks>): Promise<ReplyOf<typeof EraseTasks>> {
    const held = await this.bus.call(GetHeld, {});
    if (held.everything || (taskId !== undefined && !isUuid(taskId)))
      return { erased: 0, more: false };
    let query = this.db
      .selectFrom('tasks')
      .where(sql<boolean>`connection_id <> all(${held.connections}::text[])`);
    if (taskId !== undefined) query = query.where('id', '=', taskId);
    if (taskIds) query = query.where(sql<boolean>`id = any(${taskIds}::uuid[])`);
    if (connectionId !== undefined) query = query.where('connection_id', '=', connectionId);
    if (before !== undefined)
      query = finished(query)
        .where('worker', 'is', null)
        .where('updated_at', '<', new Date(before));
    const rows = await query.select(['id', 'state']).limit(BATCH_SIZE).execute();
    const running = rows.filter(({ state }) => !isTerminal(state));
    await Promise.all(
      running.map(async ({ id }) =>
        this.deliveries.end(id, await this.store.load(id), { type: 'Cancel', ending: ERASED }),
      ),
    );
    const erased = await this.erasures.erase(query, actor);
    return { erased, more: erased < rows.length || rows.length === BATCH_SIZE };
  }

  @Handles(AwaitErasures)
  async awaitErasures(): Promise<object> {
    await this.erasures.awaitThoseBegun();
    return {};
  }
}
