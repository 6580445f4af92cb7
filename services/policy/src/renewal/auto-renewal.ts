import { Background, Outbox, type Outcome } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { AdminHolds } from '../connections/admin-holds.ts';
import type { Connection } from '../connections/connection.ts';
import { Connections, RENEWAL } from '../connections/connections.ts';
import { extensionTimeOf, lifetimeOf, renewalTimeOf } from '../connections/schedule.ts';
import type { ConnectionTables } from '../connections/tables.ts';
import { viewOf } from '../connections/view.ts';
import { Renewals } from './renewals.ts';

const LOOK_EVERY_MS = 60_000;
/** An offer is sent again until it is answered, since an inbox forgets and an owner may relent. */
const REMIND_EVERY_MS = 6 * 3_600_000;

/** When an offer that has expired unanswered is made afresh. The pause doubles, for 30 days. */
const LAPSED_OFFERS = sql`
  select old.id, offer.expires_at
    + greatest(offer.created_at::timestamptz - old.expires_at, interval '0') as again_at
  from connections as old join connections as offer on offer.id = old.pending
  where old.pending is not null and offer.status = 'proposed'
    and old.expires_at > now() - interval '30 days'`;

/** The connections whose time has come, and the offers that await a partner. */
const OWED = sql`
  select id, coalesce(partner, subject) as lane from connections
  where renews_at <= now()
    and (pending is null or id in (select id from (${LAPSED_OFFERS}) as lapsed where again_at <= now()))
    and (expires_at > now() or renewal ->> 'renew' = 'auto') and not exists (
    select from registrations
    where did in (subject, audience) and registrations.status in ('revoked', 'retired')
  )
  union all
  select offer.id, offer.partner from connections as old
  join connections as offer on offer.id = old.pending
  where old.pending is not null and offer.status = 'proposed' and offer.expires_at > now()
    and offer.partner like 'did:web:%'`;

/** Carries out `renew: auto`, and follows callers' new keys. What is owed follows from the log, so a crash loses nothing. */
@Injectable()
export class AutoRenewal {
  private readonly wakeQueue: () => void;
  readonly wake: () => void;
  private alarm: NodeJS.Timeout | undefined;

  constructor(
    private readonly renewals: Renewals,
    private readonly holds: AdminHolds,
    private readonly db: Kysely<ConnectionTables>,
    private readonly connections: Connections,
    outbox: Outbox,
    background: Background,
  ) {
    this.wakeQueue = outbox.open<{ connection_id: string; attempts: number }>({
      name: 'renew',
      table: 'renewal_attempts',
      key: ['connection_id'],
      everyMs: LOOK_EVERY_MS,
      gather: sql`
        with owed as (${OWED}), settled as (
          delete from renewal_attempts where connection_id not in (select id from owed)
        )
        insert into renewal_attempts select id, 0, '-infinity' from owed order by id
        on conflict do nothing`,
      ready: sql`select renewal_attempts.*, lane from renewal_attempts join (${OWED}) as owed on id = connection_id`,
      limit: 8,
      perLane: 4,
      leaseMs: 15_000,
      retries: { firstMs: 1_000, longestMs: 3_600_000, jitter: 0.25 },
      send: async ({ row }) => {
        try {
          return await this.attend(await connections.get(row.connection_id));
        } finally {
          // By then the outcome is stored, and says when a retry is due.
          setTimeout(this.wake, 1_000).unref();
        }
      },
    });
    const pace = { everyMs: LOOK_EVERY_MS, restMs: 100 };
    this.wake = background.repeat('await renewals', pace, () => this.setAlarm());
    connections.onChange((changed) => {
      if ((renewalTimeOf(changed)?.getTime() ?? Infinity) < Date.now() + LOOK_EVERY_MS) this.wake();
    });
  }

  /** For a renewal or a retry that comes due before the next look. */
  private async setAlarm(): Promise<void> {
    const { rows } = await sql<{ inMs: number | null }>`
      select ceil(extract(epoch from least(
        (select min(renews_at) from connections where renews_at > now()),
        (select min(again_at) from (${LAPSED_OFFERS}) as lapsed where again_at > now()),
        (select min(due_at) from renewal_attempts where due_at > now())
      ) - now()) * 1000)::float8 as "inMs"`.execute(this.db);
    const inMs = rows[0]?.inMs ?? Infinity;
    clearTimeout(this.alarm);
    if (inMs < LOOK_EVERY_MS) this.alarm = setTimeout(this.wake, inMs).unref();
    this.wakeQueue();
  }

  private async attend(connection: Connection): Promise<Outcome> {
    if (connection.status === 'proposed') {
      const { problem } = await this.renewals.send(connection);
      return problem === undefined ? { againInMs: REMIND_EVERY_MS } : { failure: problem };
    }
    if (!renewalTimeOf(connection) || (await this.hasOffer(connection))) return 'done';
    const { terms, renewal } = connection;
    await this.holds.assertMayConnect({ ...terms, replaces: terms.connection_id }, RENEWAL);
    const lifetime = lifetimeOf(connection);
    const isOnlyForKey =
      connection.rekeyed && Date.now() < (extensionTimeOf(connection)?.getTime() ?? Infinity);
    await this.renewals.signAgain(connection, {
      actor: RENEWAL,
      expires: isOnlyForKey ? terms.expires : new Date(Date.now() + lifetime * 1_000).toISOString(),
      // Someone may have copied the bearer, so with no overlap given it lasts as long as it says.
      overlapSeconds: renewal?.overlapSeconds || lifetime,
    });
    return 'done';
  }

  /** One that is open, or that was declined or withdrawn, which is an answer too. */
  private async hasOffer({ pending }: Connection): Promise<boolean> {
    return pending !== null && viewOf(await this.connections.get(pending)).status !== 'expired';
  }
}
