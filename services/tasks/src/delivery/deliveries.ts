import { isTerminal } from '@handfast/a2a';
import type { Turn } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Background, LOGGER, type Logger, SETTINGS } from '@handfast/service';
import { shedCounter } from '@handfast/telemetry';
import { type BeforeApplicationShutdown, Inject, Injectable } from '@nestjs/common';
import { Allows } from '../access/allows.ts';
import type { Settings } from '../settings.ts';
import { Roster } from '../tasks/roster.ts';
import type { Command, Ending, Opening, Task } from '../tasks/task.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { Capacity } from './capacity.ts';
import { Contacts } from '../runtimes/contacts.ts';
import { Delivery, type Start, type Tools } from './delivery.ts';
import type { Driver } from '../drivers/driver.ts';
import { Drivers } from './drivers.ts';
import { stoppedBy } from '../drivers/endings.ts';
import { Lease } from './lease.ts';

const WATCH_EVERY_MS = 250;
const ENDINGS_AT_ONCE = 500;

/** The deliveries that this replica is making. */
@Injectable()
export class Deliveries implements BeforeApplicationShutdown {
  private readonly running = new Roster<{ delivery: Delivery; done: Promise<void> }>();
  private readonly claiming = new Roster<Promise<Task>>();
  /** How many claims on each task are being committed or delivered. */
  private readonly held = new Map<string, number>();
  private readonly halted = new WeakSet<Delivery>();
  private readonly tools: Tools;
  readonly capacity: Capacity;
  private isStopping = false;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    @Inject(LOGGER) logger: Logger,
    private readonly lease: Lease,
    private readonly background: Background,
    store: TaskStore,
    allows: Allows,
    drivers: Drivers,
    contacts: Contacts,
  ) {
    this.tools = {
      replica: lease.id,
      timeoutMs: settings.HANDFAST_TASK_TIMEOUT,
      queueTimeoutMs: settings.HANDFAST_QUEUE_TIMEOUT,
      store,
      allows,
      drivers,
      contacts,
      logger,
    };
    this.capacity = new Capacity(settings.HANDFAST_MAX_RUNNING_SIZE, shedCounter());
    background.repeat('stop revoked work', { everyMs: WATCH_EVERY_MS }, () => this.stopRevoked());
  }

  /** Commits the turn with this replica's claim on it, and delivers it in the background. */
  start(waiting: Task | null, opening: Opening, turn: Turn): Promise<Task> {
    const command = { type: 'Deliver', opening, turn, replica: this.lease.id } as const;
    return this.claim(opening.id, waiting, command, {});
  }

  /** Claims and delivers a turn that waits. Throws `task_not_waiting` to all but the first. */
  resume(task: Task, driver?: Driver): Promise<Task> {
    const { id, decisionId, waitsFor } = task;
    const claim = { replica: this.lease.id, decisionId, waitsFor: waitsFor ?? 'runtime' };
    return this.claim(id, task, { type: 'Claim', ...claim }, { driver });
  }

  async takeOver(task: Task, from: string): Promise<void> {
    const command = { type: 'TakeOver', from, replica: this.lease.id } as const;
    await this.claim(task.id, task, command, { takenOver: true });
  }

  holds(taskId: string): boolean {
    return this.held.has(taskId);
  }

  /** Ends a task from outside its delivery, and tells the runtime if it had the task in hand. */
  async end(
    id: string,
    known: Task | null,
    command: Extract<Command, { type: 'Cancel' | 'Reject' }>,
  ): Promise<Task> {
    const task = await this.tools.store.change(id, known, command);
    if (known && !isTerminal(known.status.state) && task.reason === command.ending.reason)
      await this.tools.drivers.withdraw(task);
    return task;
  }

  /** Gives sends time to be answered. Whatever is left passes to another replica. */
  async beforeApplicationShutdown(): Promise<void> {
    this.isStopping = true;
    await Promise.allSettled(this.claiming.list());
    const sends = this.running
      .list()
      .flatMap(({ delivery, done }) => (delivery.task.delivered ? [] : [done]));
    await Promise.race([Promise.all(sends), this.background.drainOver]);
    await Promise.all(this.running.list().map(({ delivery }) => delivery.handOver()));
  }

  /** A request can outlast the drain, and must not then claim what this replica cannot deliver. */
  private claim(id: string, known: Task | null, command: Command, start: Start): Promise<Task> {
    if (this.isStopping) throw new HandfastError('unavailable', 'A tasks replica is stopping.');
    const claimed = this.commitAndRun(id, known, command, start);
    return claimed.finally(this.claiming.add(claimed));
  }

  private async commitAndRun(
    id: string,
    known: Task | null,
    command: Command,
    start: Start,
  ): Promise<Task> {
    const release = this.hold(id);
    const task = await this.tools.store.change(id, known, command).catch((error: unknown) => {
      release();
      throw error;
    });
    const room = this.capacity.take(task.access.connectionId, task.size);
    const delivery = new Delivery(task, this.tools, room);
    const done = delivery.run(start).then(() => {
      leave();
      release();
    });
    const leave = this.running.add({ delivery, done });
    return task;
  }

  /** Keeps a task from being taken for adrift, until the function that this gives is called. */
  private hold(id: string): () => void {
    this.held.set(id, (this.held.get(id) ?? 0) + 1);
    return () => {
      const left = (this.held.get(id) ?? 1) - 1;
      if (left > 0) this.held.set(id, left);
      else this.held.delete(id);
    };
  }

  /** One connection's endings, or a slow runtime, must not hold up the next round. */
  private async stopRevoked(): Promise<void> {
    const running = this.running
      .list()
      .flatMap(({ delivery }) => (this.halted.has(delivery) ? [] : delivery));
    await this.tools.allows.renewAll(running, (refused, refusal) => {
      void this.halt(refused, stoppedBy(refusal));
    });
  }

  /** Hangs up on all of them before anything is recorded, since thousands of commits take time. */
  private async halt(deliveries: Delivery[], ending: Ending): Promise<void> {
    const { store, drivers, logger } = this.tools;
    const halted = deliveries.flatMap((delivery) => {
      if (!delivery.isOpen) return [];
      const release = this.hold(delivery.task.id);
      this.halted.add(delivery);
      delivery.stop();
      return { task: delivery.task, release };
    });
    const named = halted.flatMap(({ task }) => (task.remote ? task : []));
    void drivers.withdrawAll(named);
    // Some at a time, so that other connections' commits get in between.
    for (let start = 0; start < halted.length; start += ENDINGS_AT_ONCE) {
      const endings = halted
        .slice(start, start + ENDINGS_AT_ONCE)
        .map(async ({ task, release }) => {
          try {
            const ended = await store.change(task.id, task, { type: 'Cancel', ending });
            if (!task.remote && ended.reason === ending.reason) void drivers.withdraw(ended);
          } catch (err) {
            // The task is still claimed, so it will be taken over, and refused again.
            logger.warn({ taskId: task.id, err }, 'The end of a stopped task was not recorded.');
          } finally {
            release();
          }
        });
      await Promise.all(endings);
    }
  }
}
