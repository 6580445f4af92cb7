import { isActive } from '@handfast/a2a';
import { Bus, Handles } from '@handfast/bus';
import {
  type Access,
  CancelTask,
  CheckAccess,
  type Credentials,
  DecideCall,
  GetTask,
  type Refusal,
  type RequestOf,
  SendMessage,
  type TaskOrRefusal,
} from '@handfast/contracts';
import { describeReason } from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { v7 as uuid } from 'uuid';
import { Allows } from '../access/allows.ts';
import { newContextId } from '../delivery/contexts.ts';
import { Deliveries } from '../delivery/deliveries.ts';
import { assertWaiting, type Opening, type Task, taskNotFound } from './task.ts';
import { TaskStore } from './task-store.ts';
import { viewOf } from './view.ts';

@Controller()
export class TasksController {
  constructor(
    private readonly store: TaskStore,
    private readonly deliveries: Deliveries,
    private readonly allows: Allows,
    private readonly bus: Bus,
  ) {}

  @Handles(SendMessage)
  async send({
    turn,
    dialect,
    waitMs,
    ...credentials
  }: RequestOf<typeof SendMessage>): Promise<TaskOrRefusal> {
    const { message } = turn;
    const waiting =
      message.taskId === undefined ? null : await this.find(credentials, message.taskId);
    if (waiting) {
      if ('refusal' in waiting) return waiting;
      if ((message.contextId ?? waiting.contextId) !== waiting.contextId) {
        throw new HandfastError('invalid_request', 'The contextId is not that of the task.');
      }
      assertWaiting(waiting);
    }

    const id = waiting?.id ?? uuid();
    const askedAt = performance.now();
    const decided = await this.bus.call(DecideCall, { ...credentials, taskId: id, message });
    const openingOf = (access: Access, decisionId: string): Opening => ({
      id,
      access,
      dialect,
      decisionId,
      contextId: message.contextId ?? newContextId(access),
    });

    if (decided.decision === 'deny') {
      const { access, refusal } = decided;
      if (!access) return { refusal };
      const opening = openingOf(access, refusal.recordId);
      const ending = {
        state: 'TASK_STATE_REJECTED',
        reason: refusal.reason,
        text: describeReason(refusal),
      } as const;
      const rejected = await this.deliveries.end(id, waiting, { type: 'Reject', opening, ending });
      return { task: viewOf(rejected), createdIn: rejected.dialect };
    }
    this.allows.note(decided.access, askedAt);
    const task = await this.deliveries.start(
      waiting,
      openingOf(decided.access, decided.recordId),
      turn,
    );
    const left = waitMs - (performance.now() - askedAt);
    return this.show(await this.store.until(task, ({ status }) => !isActive(status.state), left));
  }

  @Handles(GetTask)
  async get({ taskId, ...credentials }: RequestOf<typeof GetTask>): Promise<TaskOrRefusal> {
    const task = await this.find(credentials, taskId);
    return 'refusal' in task ? task : this.show(task);
  }

  @Handles(CancelTask)
  async cancel({ taskId, ...credentials }: RequestOf<typeof CancelTask>): Promise<TaskOrRefusal> {
    const task = await this.find(credentials, taskId);
    if ('refusal' in task) return task;
    const ending = {
      state: 'TASK_STATE_CANCELED',
      reason: 'canceled_by_caller',
      text: 'The caller canceled the task.',
    } as const;
    const ended = await this.deliveries.end(task.id, task, { type: 'Cancel', ending });
    if (ended.status.state !== ending.state)
      throw new HandfastError('task_not_cancelable', 'The task is over.');
    return this.show(ended);
  }

  private async find(credentials: Credentials, id: string): Promise<Task | { refusal: Refusal }> {
    const askedAt = performance.now();
    const checked = await this.bus.call(CheckAccess, credentials);
    if ('refusal' in checked) {
      // A good token in the wrong direction has no tasks, and learns no more than that.
      if (checked.refusal.reason === 'direction_not_granted') throw taskNotFound();
      return checked;
    }
    this.allows.note(checked.access, askedAt);
    const task = await this.store.loadFor(checked.access, id);
    if (!task) throw taskNotFound();
    return task;
  }

  /** However long the request has taken, a task is shown only under a live allow. */
  private async show(task: Task): Promise<TaskOrRefusal> {
    const refusal = await this.allows.confirm(task.access);
    return refusal ? { refusal } : { task: viewOf(task), createdIn: task.dialect };
  }
}
