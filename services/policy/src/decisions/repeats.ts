import { batchedLookup } from '@handfast/batch';
import { type Access, lineOf, type PolicyEvent } from '@handfast/contracts';
import { type EventKey, EventLog, sweepKeys } from '@handfast/event-log';
import { sha256 } from '@handfast/evidence';
import { Background, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely } from 'kysely';
import { LRUCache } from 'lru-cache';
import { Connections } from '../connections/connections.ts';
import type { Tables } from '../migrations.ts';
import type { Settings } from '../settings.ts';
import type { Decided } from '../records/decision-records.ts';

/** How many of the calls after a repeat are suspected of being repeats too. */
const SUSPECTS = 1_000;
const MAX_CACHED_BEARERS_LENGTH = 16 * 1024 * 1024;

/**
 * An allow is committed with its call's key, which only one event can hold. So a first call looks
 * nothing up, and a repeat is found when its own commit is refused, whichever replica has it.
 */
@Injectable()
export class Repeats {
  private readonly holders = batchedLookup(
    (keys) => this.log.holders(keys),
    ({ key }) => key,
  );
  private readonly firstBearers = new LRUCache<string, string>({
    maxSize: MAX_CACHED_BEARERS_LENGTH,
    sizeCalculation: (bearer) => bearer.length + 1,
    ignoreFetchAbort: true,
    fetchMethod: async (line) => (await this.connections.bearerOf(line)) ?? '',
  });
  private suspects = 0;

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly log: EventLog<Extract<PolicyEvent, { type: 'CallDecided' }>>,
    private readonly connections: Connections,
    db: Kysely<Tables>,
    background: Background,
  ) {
    background.repeat('sweep keys', { everyMs: 30_000 }, () => sweepKeys(db));
  }

  /**
   * The message's digest covers its `messageId`. The bearer, which the database does not hold in
   * the clear, keeps a reader of the keys from confirming a guess at the message. It is the line's
   * first, so that a message is known again after a renewal.
   */
  async keyOf(access: Access, digest: string, bearer = ''): Promise<EventKey | undefined> {
    const lifetimeMs = this.settings.HANDFAST_REPEAT_WINDOW;
    if (lifetimeMs === 0) return undefined;
    const { line, via, callee } = access;
    const secret = line && via ? await this.firstBearers.forceFetch(line) : bearer;
    return { value: sha256(`${lineOf(access)} ${callee} ${digest} ${secret}`), lifetimeMs };
  }

  async firstOf(key: EventKey | undefined): Promise<Decided | undefined> {
    const [first] = key ? await this.holders(key.value) : [];
    if (first) this.suspects = SUSPECTS;
    return first;
  }

  /**
   * Whether to look the next call up before committing it. Repeats come in crowds after an outage,
   * and each that is refused fails its whole batch, which slows all calls and so brings more repeats.
   */
  suspectsNext(): boolean {
    if (this.suspects === 0) return false;
    this.suspects -= 1;
    return true;
  }
}
