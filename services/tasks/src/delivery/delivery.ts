import { setTimeout as delay } from 'node:timers/promises';
import type { Message, Reply } from '@handfast/a2a';
import type { Runtime, Turn } from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { isOutage } from '@handfast/event-log';
import type { Logger } from '@handfast/service';
import type { Allows } from '../access/allows.ts';
import { progressOf } from '../tasks/progress.ts';
import type { Command, Ending, Task } from '../tasks/task.ts';
import type { TaskStore } from '../tasks/task-store.ts';
import type { Contexts } from './contexts.ts';
import {
  answeredNonsense,
  answeredWithError,
  endingOf,
  INTERRUPTED,
  LOST_CONTACT,
  NO_RUNTIME,
  stoppedBy,
  TIMED_OUT,
} from './endings.ts';
import type { Runtimes } from './runtimes.ts';

export interface Tools {
  worker: string;
  timeoutMs: number;
  store: TaskStore;
  allows: Allows;
  runtimes: Runtimes;
  contexts: Contexts;
  logger: Logger;
  /** Asks the runtime to stop work on a task. */
  withdraw: (task: Task) => Promise<void>;
}

const RETRY_MS = 250;
const POLL_TIMEOUT_MS = 30_000;
/** How long a runtime that is working on a task may be out of reach, as when it restarts. */
const MAX_SILENCE_MS = 60_000;

/** One replica's work on one turn of a task: send it at most once, then follow it to its end. */
export class Delivery {
  private readonly stopping = new AbortController();
  private readonly decisionId: string;
  private readonly deadline: number;

  constructor(
    public task: Task,
    private readonly tools: Tools,
  ) {
    this.decisionId = task.decisionId;
    this.deadline = Date.parse(task.turnAt) + tools.timeoutMs;
  }

  /** `turn` is given only to the replica that claimed it first. One that takes over never sends. */
  async run(turn: Turn | undefined): Promise<void> {
    const unwatch = this.tools.store.watch(this.task.id, (task) => this.see(task));
    try {
      const ending = await this.deliver(turn).catch((error: unknown) => {
        if (this.stopping.signal.aborted) return undefined;
        this.tools.logger.warn({ taskId: this.task.id, err: error }, 'A delivery failed.');
        return endingOf(error);
      });
      if (!ending) return;
      await this.record({
        type: 'GiveUp',
        worker: this.tools.worker,
        decisionId: this.decisionId,
        ending,
      });
      if (this.task.reason === ending.reason) await this.tools.withdraw(this.task);
    } catch (error) {
      // The task is still claimed, so it will be taken over.
      if (!this.stopping.signal.aborted)
        this.tools.logger.error(
          { taskId: this.task.id, err: error },
          'An outcome was not recorded.',
        );
    } finally {
      unwatch();
    }
  }

  stop(): void {
    this.stopping.abort();
  }

  private get isOurs(): boolean {
    return this.task.worker === this.tools.worker && this.task.decisionId === this.decisionId;
  }

  private see(task: Task): void {
    if (task.version > this.task.version) this.task = task;
    // When the runtime itself ended the turn, nothing is in flight to abort.
    if (!this.isOurs && (this.task.reason !== null || this.task.worker !== null)) this.stop();
  }

  private async deliver(turn: Turn | undefined): Promise<Ending | undefined> {
    if (!turn && !this.task.delivered) return INTERRUPTED;
    const runtime = await this.throughOutages(() =>
      this.tools.runtimes.of(this.task.access.callee),
    );
    if (!runtime) return NO_RUNTIME;
    return (turn && (await this.send(runtime, turn))) ?? this.follow(runtime);
  }

  private async send(runtime: Runtime, { extensions, ...turn }: Turn): Promise<Ending | undefined> {
    const message = await this.throughOutages(() => this.forRuntime(turn.message));
    const refusal = await this.throughOutages(() => this.tools.allows.confirm(this.task.access));
    if (refusal) return stoppedBy(refusal);
    this.stopping.signal.throwIfAborted();

    // An answer that comes at once is waited for even after a cancel: it names the task to withdraw.
    const signal = turn.returnImmediately ? undefined : this.stopping.signal;
    const call = { method: 'SendMessage', ...turn, message } as const;
    const reply = await this.tools.runtimes.call(runtime, call, {
      timeoutMs: this.deadline - Date.now(),
      signal,
      extensions,
    });
    const ending = await this.apply(reply);
    if (this.task.reason !== null && !this.task.remote && 'task' in reply) {
      await this.tools.withdraw({ ...this.task, remote: { taskId: reply.task.id } });
    }
    return ending;
  }

  /** Polls, less often the longer it takes. Asking is harmless, so it may be repeated. */
  private async follow(runtime: Runtime): Promise<Ending | undefined> {
    const { signal } = this.stopping;
    const began = Date.now();
    let heard = began;
    while (this.isOurs && this.task.remote) {
      if (Date.now() >= this.deadline) return TIMED_OUT;
      if (Date.now() - heard > MAX_SILENCE_MS) return LOST_CONTACT;
      const call = { method: 'GetTask', id: this.task.remote.taskId } as const;
      await delay(Math.min(1_000, 10 + (Date.now() - began) / 4), undefined, { signal });
      const reply = await this.tools.runtimes
        .call(runtime, call, { timeoutMs: POLL_TIMEOUT_MS, signal })
        .catch((error: unknown) => {
          if (!hasCode(error, 'upstream_unreachable', 'upstream_timeout', 'upstream_invalid'))
            throw error;
        });
      if (!reply || 'invalid' in reply) continue;
      heard = Date.now();
      const ending = await this.apply(reply);
      if (ending) return ending;
    }
    return undefined;
  }

  private async apply(reply: Reply): Promise<Ending | undefined> {
    if ('invalid' in reply) return answeredNonsense(reply.invalid);
    if ('error' in reply) return answeredWithError(reply.error);
    const progress = progressOf(this.task, reply);
    if (progress)
      await this.record({
        type: 'Progress',
        worker: this.tools.worker,
        decisionId: this.decisionId,
        progress,
      });
    return undefined;
  }

  /** The message as it was sent, with each id that names something of ours put as the runtime knows it. */
  private async forRuntime(message: Message): Promise<Message> {
    const { access, remote, contextId } = this.task;
    const referenced = await Promise.all(
      (message.referenceTaskIds ?? []).map((id) => this.tools.store.loadFor(access, id)),
    );
    return {
      ...message,
      taskId: remote?.taskId,
      contextId: remote?.contextId ?? (await this.tools.contexts.forRuntime(access, contextId)),
      referenceTaskIds:
        message.referenceTaskIds && referenced.flatMap((task) => task?.remote?.taskId ?? []),
    };
  }

  private async record(command: Command): Promise<void> {
    const { task } = this;
    this.see(await this.throughOutages(() => this.tools.store.change(task.id, task, command)));
  }

  /** An outage of our own must not cost the caller a reply that the runtime has given. */
  private async throughOutages<Result>(attempt: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        if (!hasCode(error, 'unavailable') && !isOutage(error)) throw error;
        await delay(RETRY_MS, undefined, { signal: this.stopping.signal });
      }
    }
  }
}
