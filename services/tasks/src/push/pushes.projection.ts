import type { TaskEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import type { Tables } from '../migrations.ts';

/**
 * The configs that still have deliveries to come. A rebuild forgets how far each had got, and so
 * posts its updates again, which receivers must expect.
 */
export const pushesProjection: Projection<TaskEvent, Tables> = {
  tables: ['pushes'],
  types: ['PushConfigured', 'PushEnded', 'TaskErased'],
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
