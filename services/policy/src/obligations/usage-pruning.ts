import type { Obligation } from '@handfast/arp';
import { COUNTERS } from '@handfast/decision';
import type { Database } from '@handfast/event-log';
import { dutiesOf, WINDOW_SECONDS } from '@handfast/obligations';
import { type RawBuilder, sql } from 'kysely';

const ROWS_AT_ONCE = 10_000;
const ACCOUNTS_AT_ONCE = 100;
/** For a quota that is being read as its rows go. */
const MARGIN_SECONDS = 3_600;

/** The longest window over which these terms, or any guardrail, can ask about each meter. */
export function reachOf(obligations: Obligation[]): Map<string, number> {
  const caps = dutiesOf(obligations).gateway.flatMap((duty) =>
    duty.type === 'spend_cap_window' ? { meter: 'cents', seconds: duty.seconds } : [],
  );
  const rates = { meter: 'calls', seconds: Math.max(...Object.values(WINDOW_SECONDS)) };
  const reach = new Map<string, number>();
  for (const { meter, seconds } of [...Object.values(COUNTERS), rates, ...caps])
    reach.set(meter, Math.max(seconds + MARGIN_SECONDS, reach.get(meter) ?? 0));
  return reach;
}

async function pruneAccount(
  db: Database,
  account: string,
  reach: Map<string, number>,
  condition: RawBuilder<unknown>,
): Promise<void> {
  const batch = sql`
    delete from usage where ctid = any(array(
      select old.ctid
      from unnest(${[...reach.keys()]}::text[], ${[...reach.values()]}::int[]) as reach (meter, seconds),
        usage as old
      where old.account = ${account} and old.meter = reach.meter and ${condition} and old.time < (
        select max(time) from usage where account = ${account} and meter = reach.meter
          and time <= now() - seconds * interval '1 second'
      ) limit ${ROWS_AT_ONCE}
    ))`;
  while (Number((await batch.execute(db)).numAffectedRows) === ROWS_AT_ONCE);
}

/**
 * Deletes the running totals that no window reaches, apart from the last, from which use is measured.
 * `condition` may spare some of them, which it knows as `old`.
 */
export async function pruneUsage(
  db: Database,
  condition: RawBuilder<unknown> = sql`true`,
): Promise<void> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const page: RawBuilder<{ id: string; account: string; terms: { obligations: Obligation[] } }> =
      sql`
      select id, account, terms from connections, concat(coalesce(line, id), ' ', subject) as account
      where id > ${after} and successor is null and exists (
        select from usage where usage.account = account.account collate "C"
          and time < now() - interval '1 day' offset 1
      ) order by id limit ${ACCOUNTS_AT_ONCE}`;
    const { rows } = await page.execute(db);
    for (const { account, terms } of rows)
      await pruneAccount(db, account, reachOf(terms.obligations), condition);
    after = rows[ACCOUNTS_AT_ONCE - 1]?.id;
  }
  // These outlast any one connection. An ended one's terms may return, so the longest window counts.
  const { rows } = await sql<{ account: string; obligations: Obligation[][] }>`
    select account, jsonb_agg(distinct obligations) as obligations from (
      select unnest(array[concat('pair:', audience, ' ', subject), concat('agreement:', agreement, ' ', audience)]),
        (terms -> 'obligations')::jsonb
      from connections where agreement is not null and successor is null
      union all
      select account, '[]' from usage where account like 'observed\\_%' group by account
    ) as shared (account, obligations)
    where exists (
      select from usage where usage.account = shared.account collate "C"
        and time < now() - interval '1 day' offset 1
    ) group by account`.execute(db);
  for (const { account, obligations } of rows)
    await pruneAccount(db, account, reachOf(obligations.flat()), condition);
}
