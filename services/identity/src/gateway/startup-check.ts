import type { IdentityEvent } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { type Database, type Decider, EventLog } from '@handfast/event-log';
import { type Environment, readSettings, SETTINGS } from '@handfast/service';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { z } from 'zod';
import { Secrets } from '../keys/secrets.ts';
import { Settings } from '../settings.ts';

const KeySettings = z
  .object(Settings.shape)
  .pick({ HANDFAST_MASTER_KEY: true, HANDFAST_PUBLIC_URL: true });

const KEY_CHECK = 'master key check';

interface Gateway {
  publicUrl: string;
  keyCheck: string;
}

export const gatewayDecider: Decider<Gateway, Gateway, IdentityEvent> = {
  decide: (gateway, { publicUrl, keyCheck }) =>
    gateway ? [] : [{ type: 'GatewayInitialized', data: { publicUrl }, content: keyCheck }],
  evolve: (gateway, event) =>
    event.type === 'GatewayInitialized' ? { ...event.data, keyCheck: event.content } : gateway,
};

/** Ties the data to the public URL and master key of its first start, and refuses any others. */
@Injectable()
export class StartupCheck implements OnModuleInit {
  private checking?: Promise<void>;

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly log: EventLog<IdentityEvent>,
    private readonly secrets: Secrets,
  ) {}

  onModuleInit(): Promise<void> {
    return this.pass();
  }

  /** Whatever seals a key at the start waits for this, lest it use the wrong master key. */
  pass(): Promise<void> {
    return (this.checking ??= this.check());
  }

  private async check(): Promise<void> {
    const publicUrl = this.settings.HANDFAST_PUBLIC_URL;
    const keyCheck = this.secrets.seal(KEY_CHECK, new Uint8Array());
    const stored = await this.log.execute('gateway', gatewayDecider, { publicUrl, keyCheck });
    assertSuits(stored, this.secrets, publicUrl);
  }
}

/** The same check for `handfast doctor`, which writes nothing. */
export async function checkKeys(db: Database, environment: Environment): Promise<string> {
  const settings = readSettings(KeySettings, environment);
  const stored = await new EventLog<IdentityEvent>(db, [], () => {}, 'identity').load(
    'gateway',
    gatewayDecider,
  );
  if (!stored) return 'The first start will tie the data to this master key and public URL.';
  assertSuits(stored, new Secrets(settings), settings.HANDFAST_PUBLIC_URL);
  return 'The master key opens the data, which belongs to this public URL.';
}

function assertSuits(stored: Gateway, secrets: Secrets, publicUrl: string): void {
  if (!secrets.tryOpen(KEY_CHECK, stored.keyCheck)) {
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
