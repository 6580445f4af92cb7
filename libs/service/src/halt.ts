import { batched } from '@handfast/batch';
import type { Bus } from '@handfast/bus';
import { GetSealing } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { gauge } from '@handfast/telemetry';
import type { Background } from './background.ts';
import type { Logger } from './logger.ts';

const UNHEARD =
  'The ledger service has not answered since this replica started, so it is unknown whether a restore has lost records.';

/**
 * A database that has lost signed records may have lost revocations with them, so nothing that it
 * admits can be trusted. Only the ledger knows, and until it has first answered nothing is served.
 */
export class Halt {
  /** Why nothing may be served. */
  private cause: string | null = UNHEARD;

  private readonly ask: (nothing: void) => Promise<void> = batched(async () => {
    // A ledger that is away changes nothing: its last word stands.
    const sealing = await this.bus.call(GetSealing, {}).catch(() => undefined);
    if (sealing) this.hear(sealing.halted);
    return [];
  });

  constructor(
    service: string,
    private readonly bus: Bus,
    private readonly logger: Logger,
    background: Background,
  ) {
    background.repeat('watch for lost records', { everyMs: 1_000 }, () => this.ask());
    gauge('halted', 'Whether lost audit records keep a service from serving.', (result) =>
      result.observe(this.isHalted ? 1 : 0, { service }),
    );
  }

  get isLifted(): boolean {
    return this.cause === null;
  }

  /** Asks afresh before it gives a reason, so that service resumes as soon as it may. */
  async reason(): Promise<string | null> {
    if (!this.isLifted) await this.ask();
    return this.isHalted ? this.cause : null;
  }

  async assertLifted(): Promise<void> {
    if (!this.isLifted) await this.ask();
    if (this.cause !== null) throw new HandfastError('unavailable', this.cause);
  }

  private get isHalted(): boolean {
    return this.cause !== null && this.cause !== UNHEARD;
  }

  private hear(cause: string | null): void {
    if (cause === this.cause) return;
    if (cause !== null) this.logger.error(cause);
    else if (this.isHalted) this.logger.warn('The gateway is no longer halted.');
    this.cause = cause;
  }
}
