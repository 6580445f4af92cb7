import { randomUUID } from 'node:crypto';
import { batchedLookup } from '@handfast/batch';
import { Handles } from '@handfast/bus';
import {
  type Access,
  AnswerTurn,
  FindAgentOfCallback,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { statusOfResponse } from '@handfast/contracts/runtime';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { validate as isUuid } from 'uuid';
import type { Tables } from '../migrations.ts';
import { TaskTooLarge } from '../tasks/decide.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { Contacts } from '../runtimes/contacts.ts';
import { endingOf } from '../drivers/endings.ts';
import { stepsOf } from '../drivers/reports.ts';
import { Runtimes } from '../runtimes/runtimes.ts';
import { isCallbackToken } from '../runtimes/webhook/callback-token.ts';

type Request = RequestOf<typeof AnswerTurn>;

/** Takes the answers that webhooks and workers bring, on whichever replica. */
@Controller()
export class AnswersController {
  private readonly accesses = batchedLookup(
    (ids) =>
      this.db
        .selectFrom('tasks')
        .select(['id', 'connection_id as connectionId', 'callee'])
        .where('id', 'in', ids)
        .execute(),
    ({ id }) => id,
  );

  constructor(
    private readonly db: Kysely<Tables>,
    private readonly store: TaskStore,
    private readonly runtimes: Runtimes,
    private readonly contacts: Contacts,
  ) {}

  @Handles(AnswerTurn)
  async answer(request: Request): Promise<ReplyOf<typeof AnswerTurn>> {
    const { taskId, decisionId } = request;
    const access = await this.accessOf(request);
    const task = access && (await this.store.loadInTurn(access.connectionId, taskId));
    if (!task)
      throw new HandfastError('task_not_found', 'There is no such turn, or the token is not its.');
    if (task.decisionId !== decisionId || task.replica === null)
      throw new HandfastError('task_not_waiting', 'The turn is over, and takes no more answers.');

    const status = statusOfResponse(request.response, randomUUID());
    const progress = stepsOf(task, { updates: [{ statusUpdate: { status } }] });
    this.contacts.note(task.access.callee, null);
    try {
      const after = await this.store.change(taskId, task, {
        type: 'Progress',
        decisionId,
        progress,
      });
      return { state: after.status.state };
    } catch (error) {
      if (error instanceof TaskTooLarge)
        await this.store.change(taskId, task, { type: 'Cancel', ending: endingOf(error, 'sent') });
      throw error;
    }
  }

  @Handles(FindAgentOfCallback)
  async findAgent({
    token,
    ...turn
  }: RequestOf<typeof FindAgentOfCallback>): Promise<ReplyOf<typeof FindAgentOfCallback>> {
    return { agent: (await this.accessOf({ ...turn, proof: { token } }))?.callee ?? null };
  }

  /** Nothing unless the proof is the runtime's. The task may be large, and is not loaded for this. */
  private async accessOf({
    taskId,
    decisionId,
    proof,
  }: Omit<Request, 'response'>): Promise<Omit<Access, 'caller'> | undefined> {
    const [access] = isUuid(taskId) ? await this.accesses(taskId) : [];
    const hosted = access && (await this.runtimes.of(access.callee));
    const isRuntime =
      'workerOf' in proof
        ? proof.workerOf === access?.callee && hosted?.runtime.kind === 'worker'
        : hosted?.runtime.kind === 'webhook' &&
          isCallbackToken(proof.token, hosted.callbackKey, `${taskId}/${decisionId}`);
    return isRuntime ? access : undefined;
  }
}
