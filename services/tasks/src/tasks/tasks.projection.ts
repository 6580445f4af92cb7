import type { TaskState } from '@handfast/a2a';
import { TASK_EVENTS, type TaskEvent, type WaitsFor } from '@handfast/contracts';
import {
  eraseStreams,
  type InlineProjection,
  onlyIf,
  type Projection,
  textArray,
  type Uncommitted,
} from '@handfast/event-log';
import { sha256 } from '@handfast/evidence';
import { lifetimeUnder } from '@handfast/obligations';
import { type RawBuilder, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { isUnderWay } from './task.ts';
import { userDigestOf } from './user.ts';

interface Change {
  id: string;
  connection_id?: string;
  line?: string;
  version: number;
  callee?: string;
  context_digest?: string;
  user_digest?: string;
  state?: TaskState;
  /** The event whose time is that of the status. */
  status_event?: string;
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

function userIn(sent: Parameters<typeof userDigestOf>[0]): Partial<Change> {
  return sent?.user === undefined ? {} : { user_digest: userDigestOf(sent) };
}

function changeOf({ id, type, data, content }: Uncommitted<TaskEvent>): Partial<Change> {
  if (type === 'TaskErased') return { erased: true };
  if (type === 'PushConfigured' || type === 'PushEnded') return {};
  if (type === 'DeliveryClaimed') return { ...claimOf(data.worker), state: data.state };
  if (type === 'TaskContinued')
    return {
      ...claimOf(data.worker),
      ...userIn(content),
      state: 'TASK_STATE_WORKING',
      status_event: id,
    };
  if (type === 'TaskSubmitted') {
    const { contextId = '', turn } = content ?? {};
    return {
      ...claimOf(data.worker),
      ...userIn(content),
      connection_id: data.connectionId,
      line: data.line,
      callee: data.callee,
      lifetime: lifetimeUnder(turn?.permit?.obligations ?? []),
      context_digest: sha256(contextId),
      state: 'TASK_STATE_SUBMITTED',
      status_event: id,
    };
  }
  const status = {
    state: data.state,
    ...(content?.status && { status_event: id }),
  };
  if (type === 'DeliveryDeferred') return { ...status, ...claimOf(null, data.waitsFor) };
  return { ...status, ...(!isUnderWay(data.state) && claimOf(null)) };
}

const idsOf = (changes: Change[]): RawBuilder<unknown> => textArray(changes.map(({ id }) => id));

const INSERT_NEW = sql.raw(`, new_tasks as (
  insert into tasks (id, connection_id, line, callee, context_digest, version, state, updated_at,
    worker, waits_for, lifetime, erase_at, user_digest)
  select id, connection_id, line, callee, context_digest, version, state, updated_at,
    worker, waits_for, lifetime, updated_at + lifetime * interval '1 second', user_digest
  from change where callee is not null
  -- A task that exists is a conflict of versions, which is for the log to report.
  on conflict do nothing
)`);

const updateOf = (changes: Change[]): RawBuilder<unknown> => sql`, changed_tasks as (
  update tasks set
    version = change.version,
    state = coalesce(change.state, tasks.state),
    user_digest = coalesce(tasks.user_digest, change.user_digest),
    updated_at = coalesce(change.updated_at, tasks.updated_at),
    erase_at = coalesce(change.updated_at, tasks.updated_at) + tasks.lifetime * interval '1 second',
    worker = case when change.sets_claim then change.worker else tasks.worker end,
    waits_for = case when change.sets_claim then change.waits_for else tasks.waits_for end
  from change
  -- Joined as text, so that the index is searched once, for the list, whatever the plan.
  where tasks.id = any(${idsOf(changes)}::uuid[]) and tasks.id::text = change.id::text
)`;

const deleteOf = (changes: Change[]): RawBuilder<unknown> => sql`, erased_tasks as (
  delete from tasks where id = any(${idsOf(changes)}::uuid[]) and exists (select from input)
)`;

/** Whether a row of `tasks` belongs to the line with this id. */
export const isOfLine = (line: string): RawBuilder<boolean> =>
  sql`(connection_id = ${line} or line = ${line})`;

export const tasksProjection: InlineProjection<TaskEvent> = {
  tables: ['tasks'],
  types: Object.keys(TASK_EVENTS) as TaskEvent['type'][],
  steps(events) {
    const changes = new Map<string, Change>();
    for (const event of events) {
      const { taskId: id } = event.data;
      const { version } = event;
      changes.set(id, { ...changes.get(id), ...changeOf(event), id, version });
    }
    const kept = [...changes.values()].filter(({ erased }) => !erased);
    const changed = kept.filter(({ callee }) => !callee);
    const erased = [...changes.values()].filter((change) => change.erased);
    return sql`
      change as (
        select given.*, input.time as updated_at
        from json_to_recordset(${JSON.stringify(kept)}) as given (
          id uuid, connection_id text, callee text, context_digest text, version int, state text,
          status_event uuid, worker uuid, waits_for text, sets_claim boolean, lifetime int,
          line text, user_digest text
        ) left join input on input.id = given.status_event
        where exists (select from input)
      )
      ${onlyIf(kept.length > changed.length, () => INSERT_NEW)}
      ${onlyIf(changed.length > 0, () => updateOf(changed))}
      ${onlyIf(erased.length > 0, () => deleteOf(erased))}`;
  },
};

/** Removes a task's content in the transaction that records its erasure. */
export const erasureProjection: Projection<TaskEvent, Tables> = {
  tables: [],
  types: ['TaskErased'],
  async apply(tx, events) {
    const ids = events.map(({ data }) => data.taskId);
    await sql`delete from folds where id = any(${ids}::uuid[])`.execute(tx);
    await eraseStreams(
      tx,
      events.map(({ stream }) => stream),
    );
  },
};
