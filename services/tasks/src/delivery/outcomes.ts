import { type Dialect, isActive } from '@handfast/a2a';
import { Injectable } from '@nestjs/common';
import type { Task } from '../tasks/task.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { Contacts } from '../runtimes/contacts.ts';
import { Presence } from '../runtimes/workers/presence.ts';

/** How long a worker that seems to be online is given to take a turn. */
const PICK_UP_MS = 2_000;

const isAtRest = ({ status }: Task): boolean => !isActive(status.state);
const isQueued = ({ waitsFor }: Task): boolean => waitsFor === 'runtime';
/** Only a webhook that will answer later has a turn and leaves it `SUBMITTED`. */
const isPutOff = ({ delivered, status }: Task): boolean =>
  delivered && status.state === 'TASK_STATE_SUBMITTED';

/** Decides when a caller who waits is answered. */
@Injectable()
export class Outcomes {
  constructor(
    private readonly store: TaskStore,
    private readonly contacts: Contacts,
    private readonly presence: Presence,
  ) {}

  /** A2A §3.2.2 waits for the task to come to rest. RFC-0005 does not wait for a late runtime. */
  of(task: Task, dialect: Dialect, waitMs: number, { isStale = false } = {}): Promise<Task> {
    return dialect === 'rfc-0005'
      ? this.unlessLate(task, waitMs, isStale)
      : this.store.until(task, isAtRest, waitMs, { isStale });
  }

  private async unlessLate(sent: Task, waitMs: number, isStale: boolean): Promise<Task> {
    const deadline = performance.now() + waitMs;
    const isSettled = (task: Task): boolean => isAtRest(task) || isQueued(task) || isPutOff(task);
    const task = await this.store.until(sent, isSettled, waitMs, { isStale });
    if (!isQueued(task)) return task;
    const { callee } = task.access;
    if (!this.presence.isOnline((await this.contacts.of([callee])).get(callee))) return task;
    const pickUpMs = Math.min(PICK_UP_MS, deadline - performance.now());
    const taken = await this.store.until(task, (now) => !isQueued(now), pickUpMs, {
      isStale: true,
    });
    return this.store.until(taken, isSettled, deadline - performance.now());
  }
}
