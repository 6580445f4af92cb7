import { setTimeout as delay } from 'node:timers/promises';
import { isHeld } from '@handfast/a2a';
import type { RemoteEndpoint, Turn } from '@handfast/contracts';
import { hasCode } from '@handfast/errors';
import { isOutage } from '@handfast/event-log';
import type { ReplyFilter } from '@handfast/obligations';
import type { Permit } from '@handfast/outbound';
import type { Logger } from '@handfast/service';
import { allowOf, type Allows } from '../access/allows.ts';
import type { Alias } from '../contexts/aliases.projection.ts';
import { filterOf } from '../drivers/filters.ts';
import type { Command, Task } from '../tasks/task.ts';
import type { TaskStore } from '../tasks/task-store.ts';
import { hasRecorded } from '../tasks/trail.ts';
import { OUTGROWN, type Room } from './capacity.ts';
import type { Contacts } from '../runtimes/contacts.ts';
import { type Driver, type Job, MAX_RESENDS } from '../drivers/driver.ts';
import type { Drivers } from './drivers.ts';
import {
  Ended,
  endingOf,
  INTERRUPTED,
  LOST_CONTACT,
  NO_RUNTIME,
  type Stage,
  TIMED_OUT,
} from '../drivers/endings.ts';
import { type Report, stepsOf, withEndpoint } from '../drivers/reports.ts';

export interface Tools {
  replica: string;
  timeoutMs: number;
  queueTimeoutMs: number;
  store: TaskStore;
  allows: Allows;
  drivers: Drivers;
  contacts: Contacts;
  logger: Logger;
}

export interface Start {
  /** Another replica had the turn, and may have sent it. */
  takenOver?: boolean;
  /** In place of the callee's usual one. */
  driver?: Driver;
}

const RETRY_MS = 250;
/** One reason for all, since thousands may stop at once and each would capture a stack. */
const STOPPING = new Error('The delivery has been stopped.');

/** The agent's own gateway has the task, and waits for an approval. */
const waitsRemotely = (task: Task): boolean => task.remote !== undefined && isHeld(task);

/** One replica's work on one turn of a task: see that the runtime has it, and follow it to its end. */
export class Delivery implements Job {
  private readonly stopping = new AbortController();
  private readonly claim: { replica: string; decisionId: string };
  /** Tells this claim from a later one by the same replica. */
  private readonly claims: number;
  private deadline: number;
  private readonly filter: ReplyFilter | undefined;
  private stage: Stage = 'unsent';
  private wake: (() => void) | undefined;

  constructor(
    public task: Task,
    private readonly tools: Tools,
    private readonly room: Room,
  ) {
    this.claim = { replica: tools.replica, decisionId: task.decisionId };
    this.claims = task.claims;
    this.filter = filterOf(task);
    this.deadline = Date.parse(task.turnAt) + tools.timeoutMs;
  }

  get isOpen(): boolean {
    const { replica, decisionId, claims } = this.task;
    const { claim } = this;
    return replica === claim.replica && decisionId === claim.decisionId && claims === this.claims;
  }

  get signal(): AbortSignal {
    return this.stopping.signal;
  }

  get leftMs(): number {
    const { task, tools } = this;
    return (
      (waitsRemotely(task) ? Date.parse(task.turnAt) + tools.queueTimeoutMs : this.deadline) -
      Date.now()
    );
  }

  async run(start: Start): Promise<void> {
    const { store, logger } = this.tools;
    const unwatch = store.watch(this.task, (task) => this.see(task));
    try {
      await this.deliver(start).catch((error: unknown) => this.giveUp(error));
    } catch (error) {
      // The task is still claimed, so it will be taken over.
      if (!this.signal.aborted)
        logger.error({ taskId: this.task.id, err: error }, 'An outcome was not recorded.');
    } finally {
      unwatch();
      this.room.free();
    }
  }

  stop(): void {
    this.stopping.abort(STOPPING);
    this.wake?.();
  }

  /** Stops, and puts back a turn that was never sent: a takeover could not know that it was not. */
  async handOver(): Promise<void> {
    this.stop();
    // If this fails the task is still claimed, so it will be taken over.
    if (this.stage === 'unsent' && this.isOpen) await this.defer().catch(() => {});
  }

  get permit(): Permit {
    const allow = this.tools.allows.permitFor(allowOf(this.task));
    return {
      isLive: () => !this.signal.aborted && allow.isLive(),
      renew: async () => {
        await this.throughOutages(() => allow.renew());
        this.assertTimeLeft();
        if (this.stage === 'unsent') this.stage = 'sending';
      },
    };
  }

  get weigh(): (bytes: number) => Error | undefined {
    const before = this.task.size;
    return (bytes) => (this.room.growTo(before + bytes) ? undefined : new Ended(OUTGROWN));
  }

  async hear(report: Report, endpoint?: RemoteEndpoint, alias?: Alias): Promise<boolean> {
    const progress = withEndpoint(stepsOf(this.task, report, this.filter), endpoint);
    this.tools.contacts.note(this.task.access.callee, null);
    if (progress.length === 0) return false;
    await this.record({ type: 'Progress', ...this.claim, progress, rider: alias });
    // The task was ended before the runtime had named its own, so only now can it be told.
    const remote = progress[0]?.remote;
    if (remote && !this.task.remote && this.task.reason !== null)
      await this.tools.drivers.withdraw({ ...this.task, remote });
    return this.task.trail?.progress === progress.at(-1);
  }

  defer(): Promise<void> {
    return this.record({ type: 'Defer', ...this.claim, waitsFor: 'runtime' });
  }

  async rest(ms: number): Promise<void> {
    if (!this.isOpen) return;
    this.assertTimeLeft();
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      timer = setTimeout(resolve, Math.min(ms, this.leftMs));
    });
    clearTimeout(timer);
    if (this.isOpen) this.assertTimeLeft();
  }

  /** An outage of our own must not cost the caller a reply that the runtime has given. */
  async throughOutages<Result>(step: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await step();
      } catch (error) {
        if (!hasCode(error, 'unavailable') && !isOutage(error)) throw error;
        await delay(RETRY_MS, undefined, { signal: this.signal });
      }
    }
  }

  private assertTimeLeft(): void {
    this.signal.throwIfAborted();
    if (this.leftMs <= 0) throw new Ended(TIMED_OUT);
  }

  private see(task: Task): void {
    if (waitsRemotely(this.task)) this.deadline = Date.now() + this.tools.timeoutMs;
    const isNews = task.version > this.task.version;
    if (isNews) this.task = task;
    if (this.isOpen) return isNews ? this.countGrowth() : undefined;
    // When the runtime itself ended the turn, nothing is in flight to abort.
    if (this.task.reason !== null || this.task.replica !== null) this.stop();
    else this.wake?.();
  }

  /** A callback adds to a task without passing `weigh`, and on any replica. */
  private countGrowth(): void {
    if (this.room.growTo(this.task.size)) return;
    // If this fails, the next growth tries again.
    this.giveUp(new Ended(OUTGROWN)).catch(() => {});
  }

  private async deliver({ takenOver = false, driver: given }: Start): Promise<void> {
    if (takenOver) this.stage = 'sent';
    // Another replica was first to take it over.
    if (!this.isOpen) return;
    const { turn, delivered } = this.task;
    const driver = given ?? (await this.throughOutages(() => this.tools.drivers.for(this.task)));
    if (!driver) throw new Ended(takenOver ? INTERRUPTED : NO_RUNTIME);
    if (!turn) throw new Ended(INTERRUPTED);
    if (!delivered) await this.send(driver, turn, takenOver);
    this.stage = 'sent';
    if (this.isOpen) await driver.follow(this);
  }

  /** A turn that may have arrived is sent again only to a runtime that is declared idempotent. */
  private async send(driver: Driver, turn: Turn, takenOver: boolean): Promise<void> {
    for (let breaks = 0; ; breaks += 1) {
      const fate = takenOver || breaks > 0 ? await driver.trace(this, turn) : 'unsent';
      if (fate === 'received') return;
      if (fate === 'unknown') {
        if (!driver.idempotent || this.claims + breaks > MAX_RESENDS)
          throw new Ended(breaks > 0 ? LOST_CONTACT : INTERRUPTED);
        this.tools.logger.warn({ taskId: this.task.id }, 'A turn is being sent again.');
        await this.rest(breaks * RETRY_MS);
        if (!this.isOpen) return;
      }
      try {
        return await driver.send(this, turn);
      } catch (error) {
        if (hasCode(error, 'upstream_timeout') && this.task.delivered && this.leftMs > 0) return;
        if (!hasCode(error, 'upstream_invalid')) throw error;
        this.stage = 'sent';
        if (this.task.delivered || !this.isOpen) return;
      }
    }
  }

  private async giveUp(error: unknown): Promise<void> {
    if (this.signal.aborted || !this.isOpen) return;
    const { logger, contacts, drivers } = this.tools;
    const ending = endingOf(error, this.stage);
    if (ending.state === 'TASK_STATE_FAILED') {
      const err = error instanceof Ended ? undefined : error;
      logger.warn({ taskId: this.task.id, reason: ending.reason, err }, 'A delivery failed.');
      if (ending !== INTERRUPTED) contacts.note(this.task.access.callee, ending.reason);
    }
    const told = await drivers.wordingOf(this.task, ending);
    await this.record({ type: 'GiveUp', ...this.claim, ending: told });
    if (this.task.reason === ending.reason) await drivers.withdraw(this.task);
  }

  private async record(command: Command): Promise<void> {
    const { task } = this;
    let attempts = 0;
    const attempt = async (): Promise<Task> => {
      // A commit can succeed although its answer is lost, and output must not be stored twice.
      const stored = attempts++ > 0 ? await this.tools.store.load(task.id) : null;
      if (stored && command.type === 'Progress' && hasRecorded(stored, task, command.progress))
        return stored;
      return this.tools.store.change(task.id, task, command);
    };
    this.see(await this.throughOutages(attempt));
  }
}
