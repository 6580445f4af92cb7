import { Bus } from '@handfast/bus';
import {
  type Access,
  CheckAccess,
  type Credentials,
  type ReadMethod,
  type Refusal,
  type TaskOrRefusal,
} from '@handfast/contracts';
import { Injectable } from '@nestjs/common';
import { Allows } from './allows.ts';
import { Reads } from '../reads/reads.ts';
import { type Task, taskNotFound } from '../tasks/task.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { viewOf } from '../tasks/view.ts';

export interface Refused {
  refusal: Refusal;
}

export interface Read {
  method: ReadMethod;
  credentials: Credentials;
}

/** Every way from a caller's token to a task leads through here. */
@Injectable()
export class Callers {
  constructor(
    private readonly store: TaskStore,
    private readonly allows: Allows,
    private readonly reads: Reads,
    private readonly bus: Bus,
  ) {}

  /** Null for a good token in the wrong direction, which has no tasks and learns no more. */
  async admit(credentials: Credentials): Promise<Access | Refused | null> {
    const askedAt = performance.now();
    const checked = await this.bus.call(CheckAccess, credentials);
    if ('refusal' in checked)
      return checked.refusal.reason === 'direction_not_granted' ? null : checked;
    this.allows.note(checked.access, askedAt);
    return checked.access;
  }

  async find(credentials: Credentials, id: string): Promise<Task | Refused> {
    const access = await this.admit(credentials);
    if (access && 'refusal' in access) return access;
    const task = access && (await this.store.loadFor(access, id));
    if (!task) throw taskNotFound();
    return task;
  }

  /** However long the request has taken, it is answered only under a live allow. */
  async release<Answer>(access: Access, answer: Answer): Promise<Answer | Refused> {
    const refusal = await this.allows.confirm(access);
    return refusal ? { refusal } : answer;
  }

  /** As `release`, for what no decision has recorded that the caller was given. */
  async disclose<Answer>(
    read: Read,
    access: Access,
    taskIds: string[],
    answer: Answer,
  ): Promise<Answer | Refused> {
    const released = await this.release(access, answer);
    if (released === answer) this.reads.note(read.method, read.credentials, access, taskIds);
    return released;
  }

  /** Only the answer to a message that has just been decided on is no `read`. */
  show(task: Task, read: Read | undefined): Promise<TaskOrRefusal> {
    const answer = { task: viewOf(task), createdIn: task.dialect };
    return read
      ? this.disclose(read, task.access, [task.id], answer)
      : this.release(task.access, answer);
  }
}
