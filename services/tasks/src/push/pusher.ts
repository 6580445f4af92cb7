import { setMaxListeners } from 'node:events';
import { Background, LOGGER, type Logger } from '@handfast/service';
import {
  type BeforeApplicationShutdown,
  Inject,
  Injectable,
  type OnApplicationBootstrap,
} from '@nestjs/common';
import { TaskStore } from '../tasks/task-store.ts';
import { Notifier } from './notifier.ts';
import { type Claim, PushQueue } from './push-queue.ts';

const SWEEP_EVERY_MS = 500;
const MAX_RUNNING = 256;
const AFTER_OUTAGE_MS = 1_000;

/** Starts deliveries: at once for tasks that this replica changes, and by a sweep for retries. */
@Injectable()
export class Pusher implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly running = new Map<Claim, Promise<void>>();
  private readonly changed = new Set<string>();
  private readonly stopping = new AbortController();
  private sweptAt = -Infinity;
  private wake = (): void => {};

  constructor(
    @Inject(LOGGER) private readonly logger: Logger,
    private readonly queue: PushQueue,
    private readonly notifier: Notifier,
    private readonly store: TaskStore,
    private readonly background: Background,
  ) {
    setMaxListeners(MAX_RUNNING, this.stopping.signal);
  }

  onApplicationBootstrap(): void {
    this.wake = this.background.repeat('push', { everyMs: SWEEP_EVERY_MS }, () => this.step());
    this.store.onChange(({ id, pushes }) => pushes.length > 0 && this.note(id));
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.running.values());
  }

  private note(taskId: string): void {
    this.changed.add(taskId);
    this.wake();
  }

  private async step(): Promise<void> {
    const taskIds = [...this.changed];
    this.changed.clear();
    const room = MAX_RUNNING - this.running.size;
    if (this.stopping.signal.aborted || room === 0) return;
    const isSweep = taskIds.length === 0 || performance.now() - this.sweptAt >= SWEEP_EVERY_MS;
    if (isSweep) this.sweptAt = performance.now();
    const claims = await this.queue.claim(
      room,
      this.busyConnections(),
      isSweep ? undefined : taskIds,
    );
    for (const claim of claims) this.running.set(claim, this.run(claim));
  }

  private busyConnections(): string[] {
    const counts = new Map<string, number>();
    for (const { config } of this.running.keys())
      counts.set(config.connectionId, (counts.get(config.connectionId) ?? 0) + 1);
    return [...counts].flatMap(([id, count]) => (this.queue.isBusy(count) ? id : []));
  }

  private async run(claim: Claim): Promise<void> {
    try {
      await this.notifier.deliver(claim, this.stopping.signal);
    } catch (error) {
      this.logger.warn({ taskId: claim.taskId, err: error }, 'A push will be tried again.');
      // If this fails too, the lease runs out instead.
      await this.queue.release(claim, AFTER_OUTAGE_MS).catch(() => {});
    }
    const hadBacklog = this.busyConnections().length > 0;
    this.running.delete(claim);
    if (hadBacklog) this.sweptAt = -Infinity;
    this.note(claim.taskId);
  }
}
