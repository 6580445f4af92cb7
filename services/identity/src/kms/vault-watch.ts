import { Handles } from '@handfast/bus';
import { GetVaultHealth, type ReplyOf } from '@handfast/contracts';
import { messageOf } from '@handfast/errors';
import { Background, SETTINGS } from '@handfast/service';
import { gauge } from '@handfast/telemetry';
import { Controller, Inject, type OnApplicationShutdown } from '@nestjs/common';
import { Kms } from './kms.ts';
import type { VaultSettings } from './settings.ts';

const IDLE_CHECK_MS = 30_000;
/** While someone asks after its health, or it is away. */
const WATCHED_CHECK_MS = 2_000;

/** Keeps the login alive, and knows whether Vault can be used before anything needs it. */
@Controller()
export class VaultWatch implements OnApplicationShutdown {
  private failure: string | null = null;
  private checkedAt = 0;
  private isWatched = false;

  constructor(
    @Inject(SETTINGS) settings: VaultSettings,
    private readonly kms: Kms,
    background: Background,
  ) {
    gauge('vault_away', 'Whether Vault cannot be used.', (result) =>
      result.observe(this.outage ? 1 : 0),
    );
    if (!settings.VAULT_ADDR) return;
    background.repeat('check Vault', { everyMs: 1_000 }, async () => {
      if (kms.isInUse && this.isDue) await this.check();
    });
  }

  /** It never waits for Vault: a slow answer would take replicas that serve calls out of service. */
  @Handles(GetVaultHealth)
  health(): ReplyOf<typeof GetVaultHealth> {
    this.isWatched = true;
    return { outage: this.outage };
  }

  onApplicationShutdown(): Promise<void> {
    return this.kms.close();
  }

  private get outage(): string | null {
    return this.kms.outage ?? this.failure;
  }

  private get isDue(): boolean {
    const restMs = this.outage || this.isWatched ? WATCHED_CHECK_MS : IDLE_CHECK_MS;
    const next = this.checkedAt + restMs;
    return Date.now() >= (this.outage ? next : Math.min(next, this.kms.renewAt));
  }

  private async check(): Promise<void> {
    [this.checkedAt, this.isWatched] = [Date.now(), false];
    this.failure = await this.kms.check().then(() => null, messageOf);
  }
}
