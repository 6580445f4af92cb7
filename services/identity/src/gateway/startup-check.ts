import type { IdentityEvent } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { type Decider, EventLog } from '@handfast/event-log';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { Vault } from '../keys/vault.ts';
import type { Settings } from '../settings.ts';

const KEY_CHECK = 'master key check';

interface Gateway {
  publicUrl: string;
  keyCheck: string;
}

const gatewayDecider: Decider<Gateway, Gateway, IdentityEvent> = {
  decide: (gateway, { publicUrl, keyCheck }) =>
    gateway ? [] : [{ type: 'GatewayInitialized', data: { publicUrl }, content: keyCheck }],
  evolve: (gateway, event) =>
    event.type === 'GatewayInitialized'
      ? { ...event.data, keyCheck: event.content as string }
      : gateway,
};

/** Ties the data to the public URL and master key of its first start, and refuses any others. */
@Injectable()
export class StartupCheck implements OnModuleInit {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly log: EventLog<IdentityEvent>,
    private readonly vault: Vault,
  ) {}

  async onModuleInit(): Promise<void> {
    const publicUrl = this.settings.HANDFAST_PUBLIC_URL;
    const keyCheck = this.vault.seal(KEY_CHECK, new Uint8Array());
    const stored = await this.log.execute('gateway', gatewayDecider, { publicUrl, keyCheck });
    if (!this.vault.tryOpen(KEY_CHECK, stored.keyCheck)) {
      throw new HandfastError(
        'cannot_start',
        'HANDFAST_MASTER_KEY is not the key under which this data is encrypted.',
      );
    }
    if (stored.publicUrl !== publicUrl) {
      throw new HandfastError(
        'cannot_start',
        `This data belongs to the public URL ${stored.publicUrl}, not ${publicUrl}. Its DIDs, ` +
          'cards and signed terms embed that URL, so start with it, or with new data.',
      );
    }
  }
}
