import { type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import {
  BUS_SERVICES,
  type BusService,
  checkHealthOf,
  CheckSealingLag,
  GetGatewayKey,
  GetSealing,
  GetVaultHealth,
} from '@handfast/contracts';
import { Halt, SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { Serves } from '../admin/routing.ts';
import type { Settings } from '../settings.ts';

/** The services that do not answer, or that cannot reach their database. */
export async function servicesDown(bus: Bus): Promise<BusService[]> {
  const checks = await Promise.allSettled(
    BUS_SERVICES.map((service) => bus.call(checkHealthOf(service), {})),
  );
  return BUS_SERVICES.filter((_, index) => checks[index]?.status === 'rejected');
}

/** Calls go on without Vault, so its absence is named, and does not make the gateway unready. */
export async function vaultOutage(bus: Bus): Promise<string | null> {
  return (await bus.call(GetVaultHealth, {}).catch(() => undefined))?.outage ?? null;
}

/** A service that does not answer is named as down. */
async function sealingProblem(bus: Bus): Promise<string | null> {
  const [sealing, lag] = await Promise.all([
    bus.call(GetSealing, {}).catch(() => undefined),
    bus.call(CheckSealingLag, {}).catch(() => undefined),
  ]);
  return sealing?.refusal ?? lag?.problem ?? null;
}

@Controller()
export class StatusController {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly halt: Halt,
    private readonly bus: Bus,
  ) {}

  @Serves(ROUTES.getStatus)
  async status(): Promise<OutputOf<typeof ROUTES.getStatus>> {
    const [down, halted, sealing, vault, key] = await Promise.all([
      servicesDown(this.bus),
      this.halt.reason(),
      sealingProblem(this.bus),
      vaultOutage(this.bus),
      this.bus.call(GetGatewayKey, { purpose: 'checkpoint' }).catch(() => undefined),
    ]);
    return {
      down,
      halted,
      sealing,
      vault,
      publicUrl: this.settings.HANDFAST_PUBLIC_URL,
      key: key?.x ?? null,
    };
  }
}
