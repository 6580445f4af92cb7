import { type Task as WireTask, type TaskQuery, withReplyInBoth } from '@handfast/a2a';
import { Handles } from '@handfast/bus';
import {
  type Access,
  isAnonymous,
  lineOf,
  ListTasks,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { sha256 } from '@handfast/evidence';
import { decodeCursor, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { Callers } from '../access/callers.ts';
import { sizeOf } from '../tasks/task.ts';
import { isOfLine } from '../tasks/tasks.projection.ts';
import { userDigestOf } from '../tasks/user.ts';
import { Views } from '../tasks/views.ts';

/** A page of large tasks ends early, with the one that takes it past this size. */
const PAGE_BYTES = 16 * 2 ** 20;
const LOADS_AT_ONCE = 10;

const Cursor = z.tuple([z.iso.datetime(), z.uuid()]);

type Page = Exclude<ReplyOf<typeof ListTasks>, { refusal: unknown }>;

/** A2A's `ListTasks`. */
@Controller()
export class ListsController {
  constructor(
    private readonly callers: Callers,
    private readonly views: Views,
    private readonly db: Kysely<Tables>,
  ) {}

  @Handles(ListTasks)
  async list({
    query,
    ...credentials
  }: RequestOf<typeof ListTasks>): Promise<ReplyOf<typeof ListTasks>> {
    const access = await this.callers.admit(credentials);
    if (!access) return { tasks: [], nextPageToken: '', pageSize: query.pageSize, totalSize: 0 };
    if ('refusal' in access) return access;
    if (isAnonymous(access))
      throw new HandfastError('unauthenticated', 'A caller with no credential cannot list tasks.');
    const page = await this.pageOf(access, query);
    const ids = page.tasks.map(({ id }) => id);
    return this.callers.disclose({ method: 'ListTasks', credentials }, access, ids, page);
  }

  private async pageOf(access: Access, query: TaskQuery): Promise<Page> {
    const { contextId, status, statusTimestampAfter: since, pageSize, pageToken } = query;
    let matching = this.db
      .selectFrom('tasks')
      .where(isOfLine(lineOf(access)))
      .where('callee', '=', access.callee);
    const user = userDigestOf(access);
    if (user) matching = matching.where(sql<boolean>`coalesce(user_digest, ${user}) = ${user}`);
    if (contextId) matching = matching.where('context_digest', '=', sha256(contextId));
    if (status) matching = matching.where('state', '=', status);
    if (since) matching = matching.where('updated_at', '>=', new Date(since));

    const after = decodeCursor(pageToken, Cursor);
    const rest = after
      ? matching.where(sql<boolean>`(updated_at, id) < (${after[0]}, ${after[1]})`)
      : matching;
    const [rows, { count }] = await Promise.all([
      rest
        .select(['id', 'updated_at'])
        .orderBy('updated_at', 'desc')
        .orderBy('id', 'desc')
        .limit(pageSize + 1)
        .execute(),
      matching.select(sql<number>`count(*)`.as('count')).executeTakeFirstOrThrow(),
    ]);
    const views = await this.viewsOf(rows.slice(0, pageSize), access, query);
    const page = pageFrom(
      rows,
      views.length,
      (row) => [row.updated_at, row.id],
      (row) => row,
    );
    const tasks = views.filter((view) => view !== null);
    return { tasks, nextPageToken: page.next_cursor ?? '', pageSize, totalSize: count };
  }

  /** Null stands for a task that was erased meanwhile. */
  private async viewsOf(
    rows: { id: string }[],
    access: Access,
    query: TaskQuery,
  ): Promise<(WireTask | null)[]> {
    const views: (WireTask | null)[] = [];
    let size = 0;
    while (views.length < rows.length) {
      const next = rows.slice(views.length, views.length + LOADS_AT_ONCE);
      for (const shown of await Promise.all(
        next.map(({ id }) => this.views.of(access, id, query)),
      )) {
        views.push(shown && (query.includeArtifacts ? withReplyInBoth(shown.task) : shown.task));
        size += sizeOf(views.at(-1));
        if (size > PAGE_BYTES) return views;
      }
    }
    return views;
  }
}
