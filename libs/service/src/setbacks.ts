import { type Background, WARN_AFTER_MS } from './background.ts';
import type { Logger } from './logger.ts';

/** A queue that has met no outage for this long has recovered. Its rows are tried far more often. */
const OVER_AFTER_MS = 60_000;

/**
 * The times that an outage of our own has held back a queue. They count against no receiver, so
 * one that lasts, such as Vault refusing a key, would show nowhere else.
 */
export class Setbacks {
  private spell = { since: -Infinity, latest: -Infinity, hasWarned: false };

  constructor(
    private readonly job: string,
    private readonly background: Background,
    private readonly logger: Logger,
  ) {}

  note(err: unknown, now = performance.now()): void {
    this.background.countFailure(this.job);
    if (now - this.spell.latest > OVER_AFTER_MS)
      this.spell = { since: now, latest: now, hasWarned: false };
    this.spell.latest = now;
    if (this.spell.hasWarned || now - this.spell.since < WARN_AFTER_MS) return;
    this.spell.hasWarned = true;
    this.logger.warn({ job: this.job, err }, 'An outage here keeps holding back deliveries.');
  }
}
