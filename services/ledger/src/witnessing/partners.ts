import { Bus } from '@handfast/bus';
import { ListPartners, ResolveDid } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import {
  formatKey,
  originHashOf,
  parseKey,
  parseWitnessKey,
  type VerifierKey,
} from '@handfast/evidence';
import { Background, type Outcome, RemoteClient, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { Sequencer } from '../records/sequencer.ts';
import { hostOf } from '../sealing/cosigned.ts';
import type { Settings } from '../settings.ts';
import { Exchanges } from './exchanges.ts';
import { gatewayNamed, isOwnHost, problemIn, Remote } from '../remote/remote.ts';
import { Submitter } from './submitter.ts';
import { assertWithinLimit, type PartnerRow } from './tables.ts';
import { Watcher } from './watcher.ts';

/** A partner that is no witness may become one by an upgrade, so it is tried again, ever less often. */
const LONGEST_INTERVALS = 16;

interface Gateway {
  url: string;
  log: VerifierKey;
  witness: VerifierKey;
}

/** Finds the Handfast behind each partner, and starts the exchange in both directions. */
@Injectable()
export class Partners {
  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly db: Kysely<Tables>,
    private readonly bus: Bus,
    private readonly client: RemoteClient,
    private readonly watcher: Watcher,
    private readonly submitter: Submitter,
    exchanges: Exchanges,
    sequencer: Sequencer,
    background: Background,
  ) {
    if (exchanges.intervalMs === 0) return;
    const wake = exchanges.open<PartnerRow>({
      name: 'meet partners',
      table: 'partners',
      key: 'host',
      where: sql`gateway is null`,
      patience: LONGEST_INTERVALS,
      send: ({ row }, stopping) =>
        this.meet(row, stopping).catch((error: unknown) => ({
          failure: stopping.aborted ? 'Stopping.' : problemIn(error),
        })),
    });
    const pace = { everyMs: exchanges.intervalMs, restMs: Math.min(exchanges.intervalMs, 500) };
    sequencer.onPairing = background.repeat('list partners', pace, async () => {
      if (await this.gather()) wake();
    });
  }

  /** Says whether any is new. */
  private async gather(): Promise<boolean> {
    const { dids } = await this.bus.call(ListPartners, {});
    const hosts = dids.map(hostOf);
    const { rows } = await sql`
      with gone as (delete from partners where gateway is null and host <> all(${hosts}::text[]))
      insert into partners (host, did) select * from unnest(${hosts}::text[], ${dids}::text[])
      on conflict (host) do update set did = excluded.did where partners.did <> excluded.did
      returning host`.execute(this.db);
    return rows.length > 0;
  }

  private async meet({ host, did }: PartnerRow, stopping: AbortSignal): Promise<Outcome> {
    const { baseUrl, failure } = await this.bus.call(ResolveDid, { did });
    if (!baseUrl) return { failure: failure?.message ?? 'It has no host.' };
    const gateway = await this.gatewayAt(new URL(baseUrl).origin, stopping);
    await this.db.transaction().execute(async (tx) => {
      await tx
        .updateTable('partners')
        .set({ gateway: gateway.url })
        .where('host', '=', host)
        .execute();
      if (gateway.url !== this.settings.HANDFAST_PUBLIC_URL) await this.enrol(tx, gateway);
    });
    this.watcher.wake();
    this.submitter.wake();
    return { againInMs: 0 };
  }

  /** An agent's own domain, or a URL to which a gateway has moved, only points to the host that is then asked. */
  private async gatewayAt(url: string, stopping: AbortSignal, mayPoint = true): Promise<Gateway> {
    const witness = parseWitnessKey(
      await new Remote(this.client, `${url}/witness`, stopping).key(),
    );
    const log = parseKey(await new Remote(this.client, `${url}/ledger`, stopping).key());
    if (isOwnHost(url, log.name) && isOwnHost(url, witness.name)) return { url, log, witness };
    const own = gatewayNamed(log.name, url);
    if (own && mayPoint) return this.gatewayAt(own, stopping, false);
    throw new HandfastError('upstream_invalid', `${url} serves another host's keys.`);
  }

  /** Changes nothing that is there, and gives a host no second log: a new origin is the operator's to accept. */
  private async enrol(tx: Kysely<Tables>, { url, log, witness }: Gateway): Promise<void> {
    await sql`
      insert into watched_logs (origin, origin_hash, url, key, source)
      select ${log.name}, ${originHashOf(log.name)}, ${`${url}/ledger`}, ${formatKey(log)}, 'partner'
      where not exists (select from watched_logs where url = ${`${url}/ledger`})
      on conflict do nothing`.execute(tx);
    await tx
      .insertInto('witnesses')
      .values({
        name: witness.name,
        url: `${url}/witness`,
        key: formatKey(witness),
        source: 'partner',
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    await assertWithinLimit(tx, 'watched_logs');
    await assertWithinLimit(tx, 'witnesses');
  }
}
