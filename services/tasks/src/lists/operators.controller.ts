import { Bus, Handles } from '@handfast/bus';
import {
  AssertUnarchived,
  GetTaskTimeline,
  ListAllTasks,
  ListCallersLines,
  type Page,
  type RequestOf,
  type TaskEvent,
  type TaskSummary,
  type TaskTimeline,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { decodeCursor, isAmong, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely, type RawBuilder, sql } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { streamOf } from '../tasks/task-store.ts';
import { explained, timelineOf } from './timeline.ts';

/** A timeline has this many of a task's first events, and as many of its last. */
const EVENTS_AT_EACH_END = 500;
/** Of content that is read to explain a timeline. */
const MAX_EXPLAINED_BYTES = 2 * 1024 * 1024;

/** Tasks as operators see them: those of every connection, and of their content only why they failed. */
@Controller()
export class OperatorsController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<TaskEvent>,
    private readonly bus: Bus,
  ) {}

  @Handles(ListAllTasks)
  async list(filter: RequestOf<typeof ListAllTasks>): Promise<Page<TaskSummary>> {
    const { connection, agent, party, state, since, limit, cursor, among } = filter;
    const after = decodeCursor(cursor, z.uuid());
    // Ids begin with the time at which they were made.
    let query = this.db
      .selectFrom('tasks')
      .selectAll()
      .orderBy('id', 'desc')
      .limit(limit + 1);
    if (after) query = query.where('id', '<', after);
    if (connection) query = query.where('connection_id', '=', connection);
    if (agent) query = query.where('callee', '=', agent);
    if (among) query = query.where(await this.isOfAny(among));
    if (party) query = query.where(await this.isOfAny([party]));
    if (state) query = query.where('state', '=', state);
    if (since) query = query.where('updated_at', '>=', new Date(since));
    return pageFrom(
      await query.execute(),
      limit,
      ({ id }) => id,
      (row) => ({
        id: row.id,
        connectionId: row.connection_id,
        callee: row.callee,
        state: row.state,
        waitsFor: row.waits_for,
        updatedAt: row.updated_at.toISOString(),
      }),
    );
  }

  @Handles(GetTaskTimeline)
  async timeline({ id, after, why }: RequestOf<typeof GetTaskTimeline>): Promise<TaskTimeline> {
    const events = await this.log.ends(streamOf(id), EVENTS_AT_EACH_END, after);
    const timeline = timelineOf(events);
    if (!timeline) {
      await this.bus.call(AssertUnarchived, { id });
      throw new HandfastError('task_not_found', `There is no task ${id}.`);
    }
    if (!why) return timeline;
    // The end comes first, so that a long stream does not crowd it out.
    const positions = ['TaskFinished', 'TaskProgressed'].flatMap((wanted) =>
      events.flatMap(({ type, position }) => (type === wanted ? position : [])),
    );
    return explained(timeline, await this.log.at(positions, MAX_EXPLAINED_BYTES));
  }

  /** A row does not name its caller, which every call would pay to store. */
  private async isOfAny(agents: string[]): Promise<RawBuilder<boolean>> {
    const lines = await this.bus.call(ListCallersLines, { callers: agents });
    return sql`(${isAmong('callee', agents)} or coalesce(line, connection_id) = any(${lines}::text[]))`;
  }
}
