import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  type AuditItem,
  EraseInputs,
  EraseReads,
  EraseTasks,
  FindTasksOfUser,
  GetHeld,
  GetTaskTimeline,
  ListArchives,
  ListRecords,
  MAX_PAGE_SIZE,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError, hasCode, invalidRequest } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';
import { References } from '../identities/references.ts';

type Query = Omit<RequestOf<typeof ListRecords>, 'cursor' | 'limit'>;

@Controller()
export class ErasureController {
  constructor(
    private readonly find: References,
    private readonly bus: Bus,
  ) {}

  /** Each batch is committed with its record, so an erasure that is cut off can simply be repeated. */
  @Serves(ROUTES.erase)
  async erase(
    @Input() { task: taskId, connection, before, user, actor }: InputOf<typeof ROUTES.erase>,
  ): Promise<OutputOf<typeof ROUTES.erase>> {
    if ((taskId ?? connection ?? before ?? user) === undefined)
      throw invalidRequest('Name a task, a connection, a user or a time to erase.');
    await this.find.assertKnown(connection);
    const ofTask = taskId === undefined ? undefined : await this.findTask(taskId, connection);
    const connectionId = connection ?? ofTask?.connectionId ?? undefined;
    await this.assertNotHeld(connectionId);

    // Tasks go first, so that no call is still being decided on when its inputs go.
    const scope = { taskId, connectionId, before, actor };
    const query = { task: taskId, connection, user };
    let tasks = 0;
    for await (const taskIds of user === undefined ? [undefined] : this.tasksOf(user))
      tasks += await this.eraseTasks({ ...scope, taskIds });
    const positionsIn = async (log: string, kind?: 'read'): Promise<number[] | undefined> =>
      (taskId ?? user) === undefined
        ? undefined
        : (await this.recordsOf({ ...query, kind }))
            .filter(({ source }) => source.log === log)
            .map(({ source }) => source.position);
    let inputs = await this.eraseContent(EraseInputs, {
      ...scope,
      positions: await positionsIn('policy'),
    });
    await this.eraseContent(EraseReads, {
      ...scope,
      positions: await positionsIn('tasks', 'read'),
    });
    if ((taskId ?? user) !== undefined)
      inputs += await this.eraseArchived({ ...scope, whose: { taskId, user } });
    // A hold that was placed meanwhile has stopped the erasure, which must not read as done.
    const held = await this.assertNotHeld(connectionId);
    return { tasks, inputs, held: connectionId === undefined ? held : [] };
  }

  @Serves(ROUTES.eraseAgain)
  async eraseAgain(
    @Input() input: InputOf<typeof ROUTES.eraseAgain>,
  ): Promise<OutputOf<typeof ROUTES.eraseAgain>> {
    const { connection: connectionId, erasedAt, decisions, reads, actor } = input;
    await this.assertNotHeld(connectionId);
    let tasks = 0;
    for (const taskId of input.tasks)
      tasks += (await this.bus.call(EraseTasks, { taskId, actor })).erased;
    const scope = { connectionId, before: new Date(Date.parse(erasedAt) + 1).toISOString(), actor };
    const inputs = await this.eraseContent(EraseInputs, { ...scope, positions: decisions });
    await this.eraseContent(EraseReads, { ...scope, positions: reads });
    await this.assertNotHeld(connectionId);
    return { tasks, inputs };
  }

  /** A task that is still in use outlasts its records, if those are archived. */
  private async findTask(
    id: string,
    connection?: string,
  ): Promise<Pick<AuditItem, 'connectionId'>> {
    const [record] = await this.recordsOf({ task: id, connection });
    const found =
      record ??
      (await this.bus.call(GetTaskTimeline, { id }).catch((error: unknown) => {
        if (!hasCode(error, 'task_not_found')) throw error;
      }));
    if (found && (connection ?? found.connectionId) === found.connectionId) return found;
    throw new HandfastError('task_not_found', 'No record names that task.');
  }

  /** Content outlasts the record by which it is found, if an archive's run was cut off or met a hold. */
  private async eraseArchived(
    scope: Omit<RequestOf<typeof EraseInputs>, 'after'>,
  ): Promise<number> {
    const [latest] = (await this.bus.call(ListArchives, { limit: 1 })).items;
    if (!latest) return 0;
    const { before = latest.until } = scope;
    const old = {
      ...scope,
      before: Date.parse(before) < Date.parse(latest.until) ? before : latest.until,
    };
    const inputs = await this.eraseContent(EraseInputs, old);
    await this.eraseContent(EraseReads, old);
    return inputs;
  }

  private async eraseTasks(scope: RequestOf<typeof EraseTasks>): Promise<number> {
    let erased = 0;
    for (let more = true; more;) {
      const batch = await this.bus.call(EraseTasks, scope);
      [erased, more] = [erased + batch.erased, batch.more];
    }
    return erased;
  }

  /** In batches: those in which the user had a turn, or was refused one. */
  private async *tasksOf(user: string): AsyncGenerator<string[]> {
    for (let before: number | null | undefined; before !== null;) {
      const found: ReplyOf<typeof FindTasksOfUser> = await this.bus.call(FindTasksOfUser, {
        user,
        before,
      });
      if (found.taskIds.length > 0) yield found.taskIds;
      before = found.next;
    }
  }

  private async eraseContent(
    contract: typeof EraseInputs,
    scope: Omit<RequestOf<typeof EraseInputs>, 'after'>,
  ): Promise<number> {
    let erased = 0;
    for (let after: number | null = 0; after !== null;) {
      const batch: ReplyOf<typeof contract> = await this.bus.call(contract, { ...scope, after });
      [erased, after] = [erased + batch.erased, batch.next];
    }
    return erased;
  }

  /** Gives the other connections that are held. */
  private async assertNotHeld(connectionId: string | undefined): Promise<string[]> {
    const { everything, connections } = await this.bus.call(GetHeld, {});
    if (!everything && !connections.includes(connectionId ?? '')) return connections;
    throw new HandfastError(
      'legal_hold',
      `A legal hold covers ${everything ? 'everything' : `the connection ${connectionId}`}. An admin must release it first.`,
    );
  }

  private async recordsOf(query: Query): Promise<AuditItem[]> {
    const records: AuditItem[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.bus.call(ListRecords, { ...query, cursor, limit: MAX_PAGE_SIZE });
      records.push(...page.items);
      cursor = page.next_cursor ?? undefined;
    } while (cursor !== undefined);
    return records;
  }
}
