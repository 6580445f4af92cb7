import type { IdentityEvent, MasterKeyStatus } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { type Database, EventLog } from '@handfast/event-log';
import { type Environment, PublicUrl, readSettings, SETTINGS } from '@handfast/service';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import { VaultTransit } from '../kms/vault-transit.ts';
import { DataKeys } from '../master-key/data-keys.ts';
import { type Gateway, GATEWAY_STREAM, gatewayDecider } from '../master-key/gateway.ts';
import { Keychain } from '../master-key/keychain.ts';
import { MasterKeys } from '../master-key/master-keys.ts';
import { MASTER_KEY_CHECKS, MasterKeySettings } from '../master-key/settings.ts';
import type { Settings } from '../settings.ts';

const KeySettings = MasterKeySettings.extend({ HANDFAST_PUBLIC_URL: PublicUrl }).check(
  ...MASTER_KEY_CHECKS,
);

/** Ties the data to the public URL and master key of its first start, and refuses any others. */
@Injectable()
export class StartupCheck implements OnModuleInit {
  private checking?: Promise<void>;

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly log: EventLog<IdentityEvent>,
    private readonly masterKeys: MasterKeys,
    private readonly keychain: Keychain,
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
    const stored =
      (await this.log.load(GATEWAY_STREAM, gatewayDecider)) ??
      (await this.log.execute(GATEWAY_STREAM, gatewayDecider, {
        type: 'Initialize',
        publicUrl,
        keys: await this.masterKeys.wrap(new DataKeys()),
      }));
    await this.keychain.unwrap(stored);
    assertBelongs(stored, publicUrl);
  }
}

/** The same check for `handfast doctor`, which writes nothing. Before the first start it gives nothing. */
export async function checkKeys(
  db: Database,
  environment: Environment,
): Promise<MasterKeyStatus | undefined> {
  const settings = readSettings(KeySettings, environment);
  const log = new EventLog<IdentityEvent>(db, [], () => {}, 'identity');
  const kms = new VaultTransit(settings);
  try {
    const masterKeys = new MasterKeys(settings, kms);
    // The key that a rewrap would move to must work too.
    await masterKeys.wrap(new DataKeys());
    const stored = await log.load(GATEWAY_STREAM, gatewayDecider);
    if (!stored) return undefined;
    const status = await new Keychain(log, masterKeys).status();
    assertBelongs(stored, settings.HANDFAST_PUBLIC_URL);
    return status;
  } finally {
    await kms.close();
  }
}

function assertBelongs(stored: Gateway, publicUrl: string): void {
  if (stored.publicUrl === publicUrl) return;
  throw new HandfastError(
    'cannot_start',
    `This data belongs to the public URL ${stored.publicUrl}, not ${publicUrl}. Its DIDs, ` +
      'cards and signed terms embed that URL, so keep it. To move, set HANDFAST_MOVED_TO.',
  );
}
