import { isTerminal } from '@handfast/a2a';
import { CALL_ACTION, type Execution } from '@handfast/arpa';
import { Handles } from '@handfast/bus';
import { GetExecution, type RequestOf } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { checksumOf } from '@handfast/json';
import { Controller } from '@nestjs/common';
import { TaskStore } from './task-store.ts';
import { taskNotFound } from './task.ts';
import { contentOf } from './trail.ts';

/** What an execution receipt says of a task. */
@Controller()
export class ExecutionsController {
  constructor(private readonly store: TaskStore) {}

  @Handles(GetExecution)
  async get({ taskId }: RequestOf<typeof GetExecution>): Promise<Execution> {
    const task = await this.store.load(taskId);
    if (!task || task.erased) throw taskNotFound();
    const { state, timestamp } = task.status;
    if (!isTerminal(state))
      throw new HandfastError('task_not_finished', 'A task has a receipt once it has ended.');
    return {
      taskId,
      contextId: task.contextId,
      connectionId: task.access.connectionId,
      decisionId: task.decisionId,
      action: task.turn?.permit?.action ?? CALL_ACTION,
      protocolVersion: task.dialect === '1.0' ? '1.0' : '0.3',
      state: state.replace('TASK_STATE_', '').toLowerCase(),
      reason: task.reason,
      startedAt: task.turnAt,
      endedAt: timestamp,
      artifactDigests: contentOf(task).artifacts.map(checksumOf),
    };
  }
}
