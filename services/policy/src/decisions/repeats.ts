import type { Access } from '@handfast/contracts';
import { type Database, type EventKey, holderOfKey, sweepKeys } from '@handfast/event-log';
import { sha256 } from '@handfast/evidence';
import { Background, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';
import type { Decided } from './decision-records.ts';

/**
 * An allow is committed with its call's key, which only one event can hold. So a first call looks
 * nothing up, and a repeat is found when its own commit is refused, whichever replica has it.
 */
@Injectable()
export class Repeats {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    background: Background,
  ) {
    background.repeat('sweep keys', { everyMs: 30_000 }, () => sweepKeys(db));
  }

  /**
   * The message's digest covers its `messageId`. The bearer, which the database does not hold in
   * the clear, keeps a reader of the keys from confirming a guess at the message.
   */
  keyOf({ connectionId, callee }: Access, digest: string, bearer = ''): EventKey | undefined {
    const lifetimeMs = this.settings.HANDFAST_REPEAT_WINDOW;
    if (lifetimeMs === 0) return undefined;
    return { value: sha256(`${connectionId} ${callee} ${digest} ${bearer}`), lifetimeMs };
  }

  async firstOf(key: EventKey | undefined, db: Database = this.db): Promise<Decided | undefined> {
    return key && holderOfKey<Decided['data']>(db, key.value);
  }
}
