import { Bus } from '@handfast/bus';
import {
  type Access,
  ALLOW_LIFETIME_MS,
  allowKeyOf,
  CheckAccess,
  type Credentials,
  type ReadMethod,
  type Refusal,
  type TaskOrRefusal,
} from '@handfast/contracts';
import { Background } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Allows } from './allows.ts';
import { Reads } from '../reads/reads.ts';
import { Roster } from '../tasks/roster.ts';
import { type Task, taskNotFound } from '../tasks/task.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { viewOf } from '../tasks/view.ts';
import { Views } from '../tasks/views.ts';

export interface Refused {
  refusal: Refusal;
}

/** A task, and the access of the caller who is to see it, which may be newer than the task's. */
export interface Found {
  task: Task;
  access: Access;
}

export interface Read {
  method: ReadMethod;
  credentials: Credentials;
}

/** Every way from a caller's token to a task leads through here. */
@Injectable()
export class Callers {
  private readonly waiting = new Roster<{ access: Access; refuse: (refused: Refused) => void }>();

  constructor(
    private readonly store: TaskStore,
    private readonly views: Views,
    private readonly allows: Allows,
    private readonly reads: Reads,
    private readonly bus: Bus,
    background: Background,
  ) {
    background.repeat('end refused waits', { everyMs: ALLOW_LIFETIME_MS / 2 }, () =>
      this.endRefusedWaits(),
    );
  }

  /** Null for a good token in the wrong direction, which has no tasks and learns no more. */
  async admit(credentials: Credentials): Promise<Access | Refused | null> {
    const askedAt = performance.now();
    const checked = await this.bus.call(CheckAccess, credentials);
    if ('refusal' in checked)
      return checked.refusal.reason === 'direction_not_granted' ? null : checked;
    this.allows.note(checked.access, askedAt);
    return checked.access;
  }

  async find(credentials: Credentials, id: string): Promise<Found | Refused> {
    const access = await this.admit(credentials);
    if (access && 'refusal' in access) return access;
    const task = access && (await this.store.loadFor(access, id));
    if (!access || !task) throw taskNotFound();
    return { task, access };
  }

  async read(credentials: Credentials, id: string, historyLength?: number): Promise<TaskOrRefusal> {
    const access = await this.admit(credentials);
    if (access && 'refusal' in access) return access;
    const shown =
      access && (await this.views.of(access, id, { historyLength, includeArtifacts: true }));
    if (!access || !shown) throw taskNotFound();
    return this.disclose({ method: 'GetTask', credentials }, access, [shown.task.id], shown);
  }

  /** A rotation lets the work go on, so a wait for it must be ended for its own sake. */
  waitFor(outcome: Promise<Task>, access: Access): Promise<Task | Refused> {
    if (!access.via) return outcome;
    return new Promise((resolve, reject) => {
      const leave = this.waiting.add({ access, refuse: resolve });
      outcome.then(resolve, reject).finally(leave);
    });
  }

  /** A sender whose bearer alone has stopped is told of its task, or it would send the message again. */
  async explain({ refusal }: Refused, { id, contextId }: Task, access: Access): Promise<Refused> {
    // Asked afresh, since the work's allow outlasts a revocation by up to a second.
    const goesOn = access.via && !(await this.allows.renew({ ...access, via: undefined }));
    return { refusal: goesOn ? { ...refusal, ongoing: { taskId: id, contextId } } : refusal };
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
  show({ task, access }: Found, read: Read | undefined): Promise<TaskOrRefusal> {
    const answer = { task: viewOf(task), createdIn: task.dialect };
    return read ? this.disclose(read, access, [task.id], answer) : this.release(access, answer);
  }

  private async endRefusedWaits(): Promise<void> {
    const byAllow = new Map(this.waiting.list().map(({ access }) => [allowKeyOf(access), access]));
    const checks = Array.from(byAllow, async ([key, access]) => {
      const refusal = await this.allows.confirm(access);
      if (!refusal) return;
      for (const wait of this.waiting.list())
        if (allowKeyOf(wait.access) === key) wait.refuse({ refusal });
    });
    await Promise.all(checks);
  }
}
