import { isTerminal, TaskState } from '@handfast/a2a';
import { Bus, Handles } from '@handfast/bus';
import {
  FindKeptDecisions,
  FindLastingTasks,
  GetArchivedPositions,
  type ReadEvent,
  RemoveTasks,
  type ReplyOf,
  type RequestOf,
  type TaskEvent,
} from '@handfast/contracts';
import {
  batchOf,
  type Database,
  EventLog,
  moveStart,
  type OldStream,
  oldStreams,
  removeStreams,
  removingArchived,
  streamsGoingOn,
} from '@handfast/event-log';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { streamOf } from '../tasks/task-store.ts';
import { Erasures } from './erasures.ts';

type Event = TaskEvent | ReadEvent;
type Stream = OldStream<Event>;

const EVENTS_AT_ONCE = 1_000;

/** The types that say whose a stream is, and on which decisions it rests. */
const OF_CALLS = {
  limit: EVENTS_AT_ONCE,
  kinds: ['task', 'reads', 'erasure'],
  types: ['TaskSubmitted', 'TaskContinued', 'TasksRead', 'ReadsErased'] satisfies Event['type'][],
};

const taskIdsOf = (streams: Stream[]): string[] =>
  streams.flatMap(({ events: [first] }) =>
    first?.type === 'TaskSubmitted' ? first.data.taskId : [],
  );

const decisionIdsOf = ({ events }: Stream): string[] =>
  events.flatMap(({ data }) => ('decisionId' in data ? data.decisionId : []));

/** Removes the tasks and reads whose records have all gone to an archive. */
@Controller()
export class ArchiveController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<Event>,
    private readonly erasures: Erasures,
    private readonly bus: Bus,
  ) {}

  @Handles(FindLastingTasks)
  async lasting({ ids }: RequestOf<typeof FindLastingTasks>): Promise<{ ids: string[] }> {
    await this.moveStart();
    // A task that has been erased asks for nothing more.
    const { rows } = await sql<{ id: string }>`
      select id from tasks where id = any(${ids}::uuid[])`.execute(this.db);
    // In this order, a task that ends between the two is found by the second.
    const busy = await this.busyAmong(ids);
    const later = await streamsGoingOn(
      this.db,
      rows.map(({ id }) => streamOf(id)),
    );
    const streams = new Set([...busy, ...later]);
    return { ids: ids.filter((id) => streams.has(streamOf(id))) };
  }

  @Handles(RemoveTasks)
  async remove({
    after,
    actor,
  }: RequestOf<typeof RemoveTasks>): Promise<ReplyOf<typeof RemoveTasks>> {
    await this.moveStart();
    const { streams, next } = await oldStreams(this.db, this.log, { ...OF_CALLS, after });
    const over = streams.filter(({ isOver }) => isOver);
    const busy = await this.busyAmong(taskIdsOf(over));
    const { ids } = await this.bus.call(FindKeptDecisions, { ids: over.flatMap(decisionIdsOf) });
    const free = over.filter(
      (old) => !busy.includes(old.stream) && !decisionIdsOf(old).some((id) => ids.includes(id)),
    );

    let isCut = false;
    const removed = await removingArchived(this.db, (tx) =>
      this.erasures.sparingHeldIn(tx, actor, async ({ connections }) => {
        const unheld = free.filter(
          ({ events }) => !events.some(({ data }) => connections.includes(data.connectionId)),
        );
        const batch = batchOf(unheld);
        isCut = batch.length < unheld.length;
        return this.removeIn(tx, batch);
      }),
    );
    return { removed, kept: 0, next: isCut ? after : next };
  }

  /** Only the ledger's own word says how far the log has been archived. */
  private async moveStart(): Promise<void> {
    await moveStart(this.db, (await this.bus.call(GetArchivedPositions, {})).tasks);
  }

  /** The streams of those that have not ended, or that someone is yet to be told of. */
  private async busyAmong(ids: string[]): Promise<string[]> {
    const { rows } = await sql<{ id: string }>`
      select id from tasks where id = any(${ids}::uuid[])
        and state <> all(${TaskState.options.filter(isTerminal)}::text[])
      union select task_id from pushes where task_id = any(${ids}::uuid[])
      union select task_id from owed_responses where task_id = any(${ids}::uuid[])`.execute(
      this.db,
    );
    return rows.map(({ id }) => streamOf(id));
  }

  private async removeIn(tx: Database, streams: Stream[]): Promise<number> {
    const ids = sql`${taskIdsOf(streams)}::uuid[]`;
    await sql`
      with unfolded as (delete from folds where id = any(${ids}))
      delete from tasks where id = any(${ids})`.execute(tx);
    return (
      await removeStreams(
        tx,
        streams.map(({ stream }) => stream),
      )
    ).length;
  }
}
