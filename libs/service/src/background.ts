import { setTimeout as delay } from 'node:timers/promises';
import type { Logger } from './logger.ts';

export interface Pace {
  /** The longest wait between steps. */
  everyMs: number;
  /** The shortest, however soon the job is woken: work left to gather is done in larger batches. */
  restMs?: number;
}

/** Peers come and go as they start and stop, so a failure is logged only once it has lasted. */
const FAILURES_BEFORE_WARNING = 3;

/** How long a stopping service goes on with the work that it has taken. */
export const DRAIN_MS = 5_000;

/** A service's recurring jobs. A job that fails is tried again, and all end when the service stops. */
export class Background {
  private stopped = false;
  private endDrain = (): void => {};
  /** Resolves when a stopping service has run out of time. */
  readonly drainOver = new Promise<void>((resolve) => (this.endDrain = resolve));
  private readonly jobs: { wake: () => void; ended: Promise<void> }[] = [];

  constructor(private readonly logger: Logger) {}

  /** Repeats `step`, at once if it returns true. Returns a function that wakes the job early. */
  repeat(
    job: string,
    { everyMs, restMs = 0 }: Pace,
    step: () => Promise<boolean | void>,
  ): () => void {
    let onWake = (): void => {};
    const run = async (): Promise<void> => {
      let failures = 0;
      while (!this.stopped) {
        const woken = new Promise<void>((resolve) => (onWake = resolve));
        try {
          const more = await step();
          if (failures >= FAILURES_BEFORE_WARNING)
            this.logger.warn({ job }, 'A job has recovered.');
          failures = 0;
          if (more) continue;
        } catch (error) {
          failures += 1;
          if (failures === FAILURES_BEFORE_WARNING) {
            this.logger.warn({ job, err: error }, 'A job keeps failing, and will be tried again.');
          }
        }
        const timer = setTimeout(onWake, everyMs);
        await Promise.all([woken, delay(restMs)]);
        clearTimeout(timer);
      }
    };
    const wake = (): void => onWake();
    this.jobs.push({ wake, ended: run() });
    return wake;
  }

  beginDrain(): void {
    setTimeout(this.endDrain, DRAIN_MS).unref();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    for (const { wake } of this.jobs) wake();
    await Promise.all(this.jobs.map(({ ended }) => ended));
  }
}
