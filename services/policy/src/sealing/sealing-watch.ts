import { Bus } from '@handfast/bus';
import { GetSealing } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { EventLog } from '@handfast/event-log';
import { Background, type Progress, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Alerts } from '../alerts/alerts.ts';
import type { Settings } from '../settings.ts';

const HOUR_MS = 3_600_000;

/**
 * Until a decision is sealed, whoever controls the database could remove it unseen. So that window
 * has a limit. It is watched in the background: a call only reads a flag.
 */
@Injectable()
export class SealingWatch {
  private readonly maxLagMs: number;
  /** How far this log is known to be sealed. */
  private sealed: number | undefined;
  private isBehind = false;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly log: EventLog,
    private readonly bus: Bus,
    private readonly alerts: Alerts,
    background: Background,
  ) {
    this.maxLagMs = settings.HANDFAST_MAX_SEALING_LAG;
    background.repeat('watch sealing', { everyMs: this.maxLagMs > 0 ? 1_000 : 60_000 }, () =>
      this.look(),
    );
  }

  get problem(): string | null {
    if (!this.isBehind) return null;
    return `The audit record is over ${this.maxLagMs / 1000} s behind (HANDFAST_MAX_SEALING_LAG), so no new call is decided.`;
  }

  assertKeepingUp(): void {
    if (this.problem) throw new HandfastError('unavailable', this.problem);
  }

  private async look(): Promise<Progress> {
    // A ledger that is away seals nothing. If it has been away since the start, count from then.
    const sealing = await this.bus.call(GetSealing, {}).catch(() => undefined);
    this.sealed = sealing
      ? (sealing.positions.policy ?? 0)
      : (this.sealed ?? (await this.log.head()));
    const isAllSealed = this.sealed >= (await this.log.head());
    const isLate =
      !isAllSealed &&
      this.maxLagMs > 0 &&
      (await this.log.isOlderThan(this.sealed + 1, this.maxLagMs));
    // A halt refuses the same calls, and gives the real reason.
    this.isBehind = isLate && !sealing?.halted;
    const status = sealing?.refusal ? 'forked' : this.isBehind && 'behind';
    // A ledger that limps is behind at one position after another.
    const hour = Math.floor(Date.now() / HOUR_MS);
    if (status) await this.alerts.raise({ type: 'SealingStopped', data: { status } }, status, hour);
    return !status && isAllSealed && 'idle';
  }
}
