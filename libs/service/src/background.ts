import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import { counter, gauge, within } from '@handfast/telemetry';
import type { Logger } from './logger.ts';

export interface Pace {
  /** The longest wait between steps. */
  everyMs: number;
  /** The shortest, however soon the job is woken: work left to gather is done in larger batches. */
  restMs?: number;
}

/** True if there is more to do at once, and `idle` if only a new event can bring more. */
export type Progress = boolean | 'idle' | void;

/** The pace of an idle job, and all that a lost notice can cost. A pool's connections outlast it. */
const IDLE_EVERY_MS = 20_000;
/** No job idles until the logs have been still for this long, so that none misses what follows. */
const STILL_MS = 1_000;

/** Waking costs more than most steps do, so jobs keep to one beat, and wake together. */
const untilBeat = (everyMs: number): number => Math.ceil(everyMs - (performance.now() % everyMs));

/** Peers come and go as they start and stop, so a failure is logged only once it has lasted. */
export const WARN_AFTER_MS = 5_000;

/** A service's recurring jobs. A job that fails is tried again, and all end when the service stops. */
export class Background {
  private stopped = false;
  private endDrain = (): void => {};
  /** Resolves when a stopping service has run out of time. */
  readonly drainOver = new Promise<void>((resolve) => (this.endDrain = resolve));
  private readonly jobs: { wake: () => void; ended: Promise<void> }[] = [];
  /** How to wake each job that is idling. */
  private readonly idling = new Set<() => void>();
  private stirredAt = performance.now();

  private readonly failures = counter('background_failures', 'Failed steps of recurring work.');

  constructor(
    private readonly service: string,
    private readonly logger: Logger,
  ) {}

  /** Repeats `step`, at once if it returns true. Returns a function that wakes the job early. */
  repeat(job: string, { everyMs, restMs = 0 }: Pace, step: () => Promise<Progress>): () => void {
    let onWake = (): void => {};
    const wake = (): void => onWake();
    const labels = { service: this.service, activity: job };
    let dueAt = performance.now() + everyMs;
    gauge('background_lag_seconds', 'How far recurring work is behind its schedule.', (result) =>
      result.observe(Math.max(0, performance.now() - dueAt) / 1000, labels),
    );
    const run = async (): Promise<void> => {
      let failingSince: number | undefined;
      let hasWarned = false;
      while (!this.stopped) {
        const woken = new Promise<void>((resolve) => (onWake = resolve));
        let paceMs = everyMs;
        try {
          const startedAt = performance.now();
          const progress = await step();
          if (hasWarned) this.logger.warn({ job }, 'A job has recovered.');
          [failingSince, hasWarned] = [undefined, false];
          if (progress === true) continue;
          if (progress === 'idle' && startedAt - this.stirredAt >= STILL_MS) {
            paceMs = Math.max(everyMs, IDLE_EVERY_MS);
            this.idling.add(wake);
          }
          dueAt = startedAt + paceMs;
        } catch (error) {
          this.countFailure(job);
          failingSince ??= performance.now();
          if (!hasWarned && performance.now() - failingSince >= WARN_AFTER_MS) {
            hasWarned = true;
            this.logger.warn({ job, err: error }, 'A job keeps failing, and will be tried again.');
          }
        }
        const restedAt = performance.now() + restMs;
        // A timer can fire a little early, which must not bring the same beat round twice.
        const timer = setTimeout(wake, untilBeat(paceMs) + 2);
        await woken;
        clearTimeout(timer);
        this.idling.delete(wake);
        // A job that was idling is due sooner now, and is behind if it then stalls.
        dueAt = Math.min(dueAt, performance.now() + everyMs);
        const restLeft = restedAt - performance.now();
        await (restLeft > 0 ? delay(restLeft) : nextTurn());
      }
    };
    this.jobs.push({ wake, ended: within(undefined, run) });
    return wake;
  }

  countFailure(job: string): void {
    this.failures.add(1, { service: this.service, activity: job });
  }

  /** Says that a log has a new event, so that idle jobs take up their pace again. */
  readonly stir = (): void => {
    this.stirredAt = performance.now();
    for (const wake of this.idling) wake();
  };

  beginDrain(drainMs: number): void {
    setTimeout(this.endDrain, drainMs).unref();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    for (const { wake } of this.jobs) wake();
    await Promise.all(this.jobs.map(({ ended }) => ended));
  }
}
