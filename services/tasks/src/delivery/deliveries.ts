import { isTerminal } from '@handfast/a2a';
import type { Turn } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { Background, LOGGER, type Logger, SETTINGS } from '@handfast/service';
import { shedCounter } from '@handfast/telemetry';
import { type BeforeApplicationShutdown, Inject, Injectable } from '@nestjs/common';
import { Allows } from '../access/allows.ts';
import type { Settings } from '../settings.ts';
import { Roster } from '../tasks/roster.ts';
import type { Command, Opening, Task } from '../tasks/task.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { Capacity } from './capacity.ts';
import { Contacts } from './contacts.ts';
import { Delivery, type Start, type Tools } from './delivery.ts';
import type { Driver } from './driver.ts';
import { Drivers } from './drivers.ts';
import { stoppedBy } from './endings.ts';
import { Lease } from './lease.ts';

const WATCH_EVERY_MS = 250;

/** The deliveries that this replica is making. */
@Injectable()
export class Deliveries implements BeforeApplicationShutdown {
  private readonly running = new Roster<{ delivery: Delivery; done: Promise<void> }>();
  private readonly claiming = new Roster<Promise<Task>>();
  /** How many claims on each task are being committed or delivered. */
  private readonly held = new Map<string, number>();
  private readonly tools: Tools;
  private readonly capacity: Capacity;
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
      worker: lease.id,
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
    this.capacity.assertRoom(opening.access.connectionId);
    const command = { type: 'Deliver', opening, turn, worker: this.lease.id } as const;
    return this.claim(opening.id, waiting, command, {});
  }

  /** Claims and delivers a turn that waits. Throws `task_not_waiting` to all but the first. */
  resume(task: Task, driver?: Driver): Promise<Task> {
    const { id, decisionId, waitsFor } = task;
    const claim = { worker: this.lease.id, decisionId, waitsFor: waitsFor ?? 'runtime' };
    return this.claim(id, task, { type: 'Claim', ...claim }, { driver });
  }

  async takeOver(task: Task, from: string): Promise<void> {
    const command = { type: 'TakeOver', from, worker: this.lease.id } as const;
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
    const release = (): void => {
      const left = (this.held.get(id) ?? 1) - 1;
      if (left > 0) this.held.set(id, left);
      else this.held.delete(id);
    };
    this.held.set(id, (this.held.get(id) ?? 0) + 1);
    const task = await this.tools.store.change(id, known, command).catch((error: unknown) => {
      release();
      throw error;
    });
    const delivery = new Delivery(task, this.tools);
    const free = this.capacity.take(task.access.connectionId, task.size);
    const done = delivery.run(start).then(() => {
      free();
      leave();
      release();
    });
    const leave = this.running.add({ delivery, done });
    return task;
  }

  private async stopRevoked(): Promise<void> {
    const checks = this.running.list().map(async ({ delivery }) => {
      const refusal = await this.tools.allows.confirmTurn(delivery.task);
      if (!refusal || isTerminal(delivery.task.status.state)) return;
      const task = await this.tools.store.change(delivery.task.id, delivery.task, {
        type: 'Cancel',
        ending: stoppedBy(refusal),
      });
      // A slow runtime must not hold up the next round.
      if (task.reason === refusal.reason) void this.tools.drivers.withdraw(task);
    });
    await Promise.all(checks);
  }
}
