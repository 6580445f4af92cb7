import { Id } from '@handfast/a2a';
import { Handles } from '@handfast/bus';
import { OweResponse, type ReplyOf, type RequestOf, TakeResponse } from '@handfast/contracts';
import { statusOfResponse } from '@handfast/contracts/runtime';
import { Controller } from '@nestjs/common';
import { Allows } from '../access/allows.ts';
import { endingOf } from '../drivers/endings.ts';
import { stepsOf } from '../drivers/reports.ts';
import { TaskTooLarge } from '../tasks/decide.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { OwedResponses } from './owed-responses.ts';

@Controller()
export class DidcommController {
  constructor(
    private readonly store: TaskStore,
    private readonly allows: Allows,
    private readonly owed: OwedResponses,
  ) {}

  @Handles(OweResponse)
  async owe({ taskId }: RequestOf<typeof OweResponse>): Promise<object> {
    const task = await this.store.load(taskId);
    if (task) await this.owed.owe(task);
    return {};
  }

  /** A response reaches no agent. It can only end the open turn that was sent to its signer. */
  @Handles(TakeResponse)
  async take({
    access,
    message,
  }: RequestOf<typeof TakeResponse>): Promise<ReplyOf<typeof TakeResponse>> {
    const [id = '', decisionId = ''] = message.thid?.split('/') ?? [];
    const task = await this.store.load(id);
    const isAwaited =
      task?.access.caller === access.caller &&
      task.access.callee === access.callee &&
      task.decisionId === decisionId &&
      task.replica !== null;
    if (!isAwaited || (await this.allows.confirm(task.access))) return { taken: false };
    const status = statusOfResponse(message, message.id);
    const taskId = Id.safeParse(message.body['a2a_task_id']).data;
    const progress = stepsOf(task, { updates: [{ statusUpdate: { taskId, status } }] });
    try {
      await this.store.change(id, task, { type: 'Progress', decisionId, progress });
    } catch (error) {
      if (!(error instanceof TaskTooLarge)) throw error;
      await this.store.change(id, task, { type: 'Cancel', ending: endingOf(error, 'sent') });
    }
    return { taken: true };
  }
}
