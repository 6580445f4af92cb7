import { Handles } from '@handfast/bus';
import {
  GetTaskTimeline,
  ListAllTasks,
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
import { Kysely } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { streamOf } from '../tasks/task-store.ts';
import { timelineOf } from './timeline.ts';

/** A timeline has this many of a task's first events, and as many of its last. */
const EVENTS_AT_EACH_END = 500;

/** Tasks as operators see them: those of every connection, and none of their content. */
@Controller()
export class OperatorsController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<TaskEvent>,
  ) {}

  @Handles(ListAllTasks)
  async list(filter: RequestOf<typeof ListAllTasks>): Promise<Page<TaskSummary>> {
    const { connection, agent, state, since, limit, cursor, among } = filter;
    const after = decodeCursor(cursor, z.uuid());
    // Ids begin with the time at which they were made.
    let query = this.db
      .selectFrom('tasks')
      .selectAll()
      .where(isAmong('callee', among))
      .orderBy('id', 'desc')
      .limit(limit + 1);
    if (after) query = query.where('id', '<', after);
    if (connection) query = query.where('connection_id', '=', connection);
    if (agent) query = query.where('callee', '=', agent);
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
  async timeline({ id }: RequestOf<typeof GetTaskTimeline>): Promise<TaskTimeline> {
    const timeline = timelineOf(await this.log.ends(streamOf(id), EVENTS_AT_EACH_END));
    if (!timeline) throw new HandfastError('task_not_found', `There is no task ${id}.`);
    return timeline;
  }
}
