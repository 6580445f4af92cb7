import type { TaskEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';

/** The configs that still have deliveries to come. */
export const pushesProjection: Projection<TaskEvent, Tables> = {
  tables: ['pushes'],
  types: ['PushConfigured', 'PushEnded', 'TaskErased'],
  // How far each has got is in no log. Without it, a rebuild would post the updates again.
  async carryOver(tx, schema) {
    await sql`
      update pushes set through = live.through, attempts = live.attempts, due_at = live.due_at
      from ${sql.id(schema, 'pushes')} as live
      where (live.task_id, live.slot) = (pushes.task_id, pushes.slot)`.execute(tx);
  },
  async apply(tx, events) {
    for (const { type, data, position, version } of events) {
      if (type === 'PushEnded')
        await tx
          .deleteFrom('pushes')
          .where('task_id', '=', data.taskId)
          .where('slot', '=', data.slot)
          .execute();
      if (type !== 'PushConfigured') continue;
      const { taskId: task_id, slot, connectionId: connection_id, isLive } = data;
      const replacement = { position, attempts: 0 };
      if (!isLive) {
        await tx
          .updateTable('pushes')
          .set(replacement)
          .where('task_id', '=', task_id)
          .where('slot', '=', slot)
          .execute();
        continue;
      }
      await tx
        .insertInto('pushes')
        .values({ task_id, slot, connection_id, through: version, ...replacement })
        .onConflict((conflict) => conflict.columns(['task_id', 'slot']).doUpdateSet(replacement))
        .execute();
    }
    const erased = events.flatMap(({ type, data }) => (type === 'TaskErased' ? data.taskId : []));
    if (erased.length > 0) await tx.deleteFrom('pushes').where('task_id', 'in', erased).execute();
  },
};
