import type { TaskState } from '@handfast/a2a';
import { TASK_EVENTS, type TaskEvent, type Turn, type WaitsFor } from '@handfast/contracts';
import type { Projection, StoredEvent } from '@handfast/event-log';
import { sha256 } from '@handfast/evidence';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { lifetimeOf } from '../obligations/lifetime.ts';
import type { Progress } from './progress.ts';
import { isUnderWay } from './task.ts';

interface Change {
  id: string;
  connection_id: string;
  version: number;
  callee?: string;
  context_digest?: string;
  state?: TaskState;
  updated_at?: string;
  /** These two are left as they are unless `sets_claim`. */
  worker?: string | null;
  waits_for?: WaitsFor | null;
  sets_claim?: true;
  lifetime?: number;
  erased?: true;
}

const claimOf = (worker: string | null, waits_for: WaitsFor | null = null): Partial<Change> => ({
  worker,
  waits_for,
  sets_claim: true,
});

function changeOf({ type, data, time, content }: StoredEvent<TaskEvent>): Partial<Change> {
  if (type === 'TaskErased') return { erased: true };
  if (type === 'PushConfigured' || type === 'PushEnded') return {};
  if (type === 'DeliveryClaimed') return { ...claimOf(data.worker), state: data.state };
  if (type === 'TaskContinued')
    return { ...claimOf(data.worker), state: 'TASK_STATE_WORKING', updated_at: time };
  if (type === 'TaskSubmitted') {
    const { contextId = '', turn } = (content ?? {}) as { contextId?: string; turn?: Turn };
    return {
      ...claimOf(data.worker),
      callee: data.callee,
      lifetime: lifetimeOf(turn),
      context_digest: sha256(contextId),
      state: 'TASK_STATE_SUBMITTED',
      updated_at: time,
    };
  }
  const status = {
    state: data.state,
    ...((content as Progress | undefined)?.status && { updated_at: time }),
  };
  if (type === 'DeliveryDeferred') return { ...status, ...claimOf(null, data.waitsFor) };
  return { ...status, ...(!isUnderWay(data.state) && claimOf(null)) };
}

export const tasksProjection: Projection<TaskEvent, Tables> = {
  tables: ['tasks'],
  types: Object.keys(TASK_EVENTS) as TaskEvent['type'][],
  async apply(tx, events) {
    const changes = new Map<string, Change>();
    for (const event of events) {
      const { taskId: id, connectionId: connection_id } = event.data;
      const { version } = event;
      changes.set(id, { ...changes.get(id), ...changeOf(event), id, connection_id, version });
    }
    await sql`
      merge into tasks using json_to_recordset(${JSON.stringify([...changes.values()])}) as change (
        id uuid, connection_id text, callee text, context_digest text, version int, state text,
        updated_at timestamptz, worker uuid, waits_for text, sets_claim boolean, erased boolean,
        lifetime int
      ) on tasks.id = change.id and tasks.id = any(${[...changes.keys()]}::uuid[])
      when matched and change.erased then delete
      when matched then update set
        version = change.version,
        state = coalesce(change.state, tasks.state),
        updated_at = coalesce(change.updated_at, tasks.updated_at),
        erase_at = coalesce(change.updated_at, tasks.updated_at) + tasks.lifetime * interval '1 second',
        worker = case when change.sets_claim then change.worker else tasks.worker end,
        waits_for = case when change.sets_claim then change.waits_for else tasks.waits_for end
      when not matched and change.erased is null then insert
        (id, connection_id, callee, context_digest, version, state, updated_at, worker, waits_for,
          lifetime, erase_at)
        values (change.id, change.connection_id, change.callee, change.context_digest,
          change.version, change.state, change.updated_at, change.worker, change.waits_for,
          change.lifetime, change.updated_at + change.lifetime * interval '1 second')
    `.execute(tx);
  },
};

/** Removes a task's content in the transaction that records its erasure. */
export const erasureProjection: Projection<TaskEvent, Tables> = {
  tables: [],
  types: ['TaskErased'],
  async apply(tx, events) {
    await sql`
      delete from contents using events
      where contents.position = events.position
        and events.stream = any(${events.map(({ stream }) => stream)})`.execute(tx);
  },
};
