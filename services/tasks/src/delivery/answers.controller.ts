import { randomUUID } from 'node:crypto';
import { Handles } from '@handfast/bus';
import { AnswerTurn, type ReplyOf, type RequestOf } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { statusOfResponse } from '@handfast/runtime';
import { Controller } from '@nestjs/common';
import { TaskTooLarge } from '../tasks/decide.ts';
import type { Task } from '../tasks/task.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { Contacts } from './contacts.ts';
import { endingOf } from './endings.ts';
import { stepsOf } from './reports.ts';
import { Runtimes } from './runtimes.ts';
import { isCallbackToken } from './webhook/callback-token.ts';

type Request = RequestOf<typeof AnswerTurn>;

/** Takes the answers that webhooks and workers bring, on whichever replica. */
@Controller()
export class AnswersController {
  constructor(
    private readonly store: TaskStore,
    private readonly runtimes: Runtimes,
    private readonly contacts: Contacts,
  ) {}

  @Handles(AnswerTurn)
  async answer(request: Request): Promise<ReplyOf<typeof AnswerTurn>> {
    const { taskId, decisionId } = request;
    const task = await this.store.load(taskId);
    if (!task || !(await this.isFromRuntime(task, request)))
      throw new HandfastError('task_not_found', 'There is no such turn, or the token is not its.');
    if (task.decisionId !== decisionId || task.worker === null)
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

  private async isFromRuntime({ access }: Task, request: Request): Promise<boolean> {
    const { taskId, decisionId, proof } = request;
    const hosted = await this.runtimes.of(access.callee);
    if ('workerOf' in proof)
      return proof.workerOf === access.callee && hosted?.runtime.kind === 'worker';
    if (hosted?.runtime.kind !== 'webhook') return false;
    return isCallbackToken(proof.token, hosted.callbackKey, `${taskId}/${decisionId}`);
  }
}
