import { Handles } from '@handfast/bus';
import { type Connection, type RequestOf, SetRenewal } from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { isGrantBack } from '../connections/connection.ts';
import { Lines } from '../connections/lines.ts';
import { hasPartnerHost, viewOf } from '../connections/view.ts';
import { AutoRenewal } from './auto-renewal.ts';
import { OwnKeys } from './own-keys.ts';

@Controller()
export class RenewalController {
  constructor(
    private readonly lines: Lines,
    private readonly ownKeys: OwnKeys,
    private readonly auto: AutoRenewal,
  ) {}

  @Handles(SetRenewal)
  async set({
    connectionId,
    actor,
    ...renewal
  }: RequestOf<typeof SetRenewal>): Promise<Connection> {
    if (renewal.renew === 'auto') await this.assertCanRenewItself(connectionId);
    await this.lines.change(actor, connectionId, { type: 'set-renewal', renewal });
    this.auto.wake();
    const view = viewOf(await this.lines.newestOf(connectionId));
    const [shown = view] = await this.ownKeys.withHolders([view]);
    return shown;
  }

  private async assertCanRenewItself(connectionId: string): Promise<void> {
    const connection = await this.lines.newestOf(connectionId);
    const { kind, partner, twin } = connection;
    if (kind === 'remote' && !hasPartnerHost(connection))
      throw invalidRequest(`${partner} has no gateway to renew with.`);
    if (isGrantBack(connection))
      throw invalidRequest(`${partner} renews it by amending a renewal of ${twin}.`);
    await this.ownKeys.assertNoHolder(connection, 'Renew it with `handfast pair renew`.');
  }
}
