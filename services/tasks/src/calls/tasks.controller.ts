import { Handles } from '@handfast/bus';
import {
  CancelTask,
  GetTask,
  type RequestOf,
  SendMessage,
  type TaskOrRefusal,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { Deliveries } from '../delivery/deliveries.ts';
import { Outcomes } from '../delivery/outcomes.ts';
import { Callers } from '../access/callers.ts';
import { Sends } from './sends.ts';
import { viewOf } from '../tasks/view.ts';

@Controller()
export class TasksController {
  constructor(
    private readonly outcomes: Outcomes,
    private readonly callers: Callers,
    private readonly sends: Sends,
    private readonly deliveries: Deliveries,
  ) {}

  @Handles(SendMessage)
  async send({ waitMs, ...send }: RequestOf<typeof SendMessage>): Promise<TaskOrRefusal> {
    const deadline = performance.now() + waitMs;
    const sent = await this.sends.submit(send);
    if ('refusal' in sent) return sent;
    const { task, access, denied, repeat } = sent;
    if (denied) return { task: viewOf(task), createdIn: task.dialect };
    const left = deadline - performance.now();
    // A repeat waits with a copy of the task of its own.
    const room = repeat && this.deliveries.capacity.reserve(access.connectionId, task.size);
    const settled = this.outcomes.of(task, send.dialect, left, { isStale: repeat });
    const outcome = await this.callers.waitFor(settled, access).finally(() => room?.free());
    const read = repeat && ({ method: 'SendMessage', credentials: send } as const);
    const answer =
      'refusal' in outcome ? outcome : await this.callers.show({ task: outcome, access }, read);
    return 'refusal' in answer ? this.callers.explain(answer, task, access) : answer;
  }

  @Handles(GetTask)
  get({
    taskId,
    historyLength,
    ...credentials
  }: RequestOf<typeof GetTask>): Promise<TaskOrRefusal> {
    return this.callers.read(credentials, taskId, historyLength);
  }

  @Handles(CancelTask)
  async cancel({ taskId, ...credentials }: RequestOf<typeof CancelTask>): Promise<TaskOrRefusal> {
    const found = await this.callers.find(credentials, taskId);
    if ('refusal' in found) return found;
    const { task, access } = found;
    const ending = {
      state: 'TASK_STATE_CANCELED',
      reason: 'canceled_by_caller',
      text: 'The caller canceled the task.',
    } as const;
    const ended = await this.deliveries.end(task.id, task, { type: 'Cancel', ending });
    if (ended.status.state !== ending.state)
      throw new HandfastError('task_not_cancelable', 'The task is over.');
    return this.callers.show({ task: ended, access }, { method: 'CancelTask', credentials });
  }
}
