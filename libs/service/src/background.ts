import { setTimeout as delay } from 'node:timers/promises';
import { counter, gauge, within } from '@handfast/telemetry';
import type { Logger } from './logger.ts';

export interface Pace {
  /** The longest wait between steps. */
  everyMs: number;
  /** The shortest, however soon the job is woken: work left to gather is done in larger batches. */
  restMs?: number;
}

/** Peers come and go as they start and stop, so a failure is logged only once it has lasted. */
const WARN_AFTER_MS = 5_000;

/** A service's recurring jobs. A job that fails is tried again, and all end when the service stops. */
export class Background {
  private stopped = false;
  private endDrain = (): void => {};
  /** Resolves when a stopping service has run out of time. */
  readonly drainOver = new Promise<void>((resolve) => (this.endDrain = resolve));
  private readonly jobs: { wake: () => void; ended: Promise<void> }[] = [];

  private readonly failures = counter('background_failures', 'Failed steps of recurring work.');

  constructor(
    private readonly service: string,
    private readonly logger: Logger,
  ) {}

  /** Repeats `step`, at once if it returns true. Returns a function that wakes the job early. */
  repeat(
    job: string,
    { everyMs, restMs = 0 }: Pace,
    step: () => Promise<boolean | void>,
  ): () => void {
    let onWake = (): void => {};
    const labels = { service: this.service, activity: job };
    // Whatever was there to do at this time has been done.
    let doneUpTo = performance.now();
    gauge('background_lag_seconds', 'How far recurring work is behind its schedule.', (result) =>
      result.observe(Math.max(0, performance.now() - doneUpTo - everyMs) / 1000, labels),
    );
    const run = async (): Promise<void> => {
      let failingSince: number | undefined;
      let hasWarned = false;
      while (!this.stopped) {
        const woken = new Promise<void>((resolve) => (onWake = resolve));
        try {
          const startedAt = performance.now();
          const more = await step();
          if (hasWarned) this.logger.warn({ job }, 'A job has recovered.');
          [failingSince, hasWarned] = [undefined, false];
          if (more) continue;
          doneUpTo = startedAt;
        } catch (error) {
          this.failures.add(1, labels);
          failingSince ??= performance.now();
          if (!hasWarned && performance.now() - failingSince >= WARN_AFTER_MS) {
            hasWarned = true;
            this.logger.warn({ job, err: error }, 'A job keeps failing, and will be tried again.');
          }
        }
        const timer = setTimeout(onWake, everyMs);
        await Promise.all([woken, delay(restMs)]);
        clearTimeout(timer);
      }
    };
    const wake = (): void => onWake();
    this.jobs.push({ wake, ended: within(undefined, run) });
    return wake;
  }

  beginDrain(drainMs: number): void {
    setTimeout(this.endDrain, drainMs).unref();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    for (const { wake } of this.jobs) wake();
    await Promise.all(this.jobs.map(({ ended }) => ended));
  }
}
