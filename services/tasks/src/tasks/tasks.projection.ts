import { isActive, type TaskState } from '@handfast/a2a';
import { TASK_EVENTS, type TaskEvent } from '@handfast/contracts';
import type { Projection, StoredEvent } from '@handfast/event-log';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';

interface Change {
  id: string;
  connection_id: string;
  state?: TaskState;
  updated_at?: string;
  /** Left as it is unless `sets_worker`. */
  worker?: string | null;
  sets_worker?: true;
}

function changeOf({ type, data, time }: StoredEvent<TaskEvent>): Partial<Change> {
  if (type === 'DeliveryClaimed') return { worker: data.worker, sets_worker: true };
  if (type === 'TaskSubmitted') return { state: 'TASK_STATE_SUBMITTED', updated_at: time };
  if (type === 'TaskContinued') return { state: 'TASK_STATE_WORKING', updated_at: time };
  return {
    state: data.state,
    updated_at: time,
    ...(!isActive(data.state) && { worker: null, sets_worker: true }),
  };
}

export const tasksProjection: Projection<TaskEvent, Tables> = {
  tables: ['tasks'],
  types: Object.keys(TASK_EVENTS) as TaskEvent['type'][],
  async apply(tx, events) {
    const changes = new Map<string, Change>();
    for (const event of events) {
      const { taskId: id, connectionId } = event.data;
      changes.set(id, { id, connection_id: connectionId, ...changes.get(id), ...changeOf(event) });
    }
    await sql`
      merge into tasks using json_to_recordset(${JSON.stringify([...changes.values()])}) as change (
        id uuid, connection_id text, state text, updated_at timestamptz, worker uuid, sets_worker boolean
      ) on tasks.id = change.id and tasks.id = any(${[...changes.keys()]}::uuid[])
      when matched then update set
        state = coalesce(change.state, tasks.state),
        updated_at = coalesce(change.updated_at, tasks.updated_at),
        worker = case when change.sets_worker then change.worker else tasks.worker end
      when not matched then insert (id, connection_id, state, updated_at, worker)
        values (change.id, change.connection_id, change.state, change.updated_at, change.worker)`.execute(
      tx,
    );
  },
};
