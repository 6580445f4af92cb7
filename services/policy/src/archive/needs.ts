// What policy still needs of old decisions.
import type { Obligation } from '@handfast/arp';
import type { Database } from '@handfast/event-log';
import { dutiesOf, isConsent } from '@handfast/obligations';
import { sql } from 'kysely';
import { idsInLineOf } from '../connections/lines.ts';
import { reachOf } from '../obligations/usage-pruning.ts';

/** The time of the oldest spend that a window of any terms, or any guardrail, can reach. */
export async function countedSince(db: Database): Promise<string | null> {
  const { rows: capped } = await sql<{ account: string; obligations: Obligation[] }>`
    select account, terms -> 'obligations' as obligations from connections, unnest(
      case when agreement is null then array[concat(coalesce(line, id), ' ', subject)]
      else array[concat('pair:', audience, ' ', subject), concat('agreement:', agreement, ' ', audience)] end
    ) as account
    where successor is null and (terms -> 'obligations')::text like '%spend_cap_window%'`.execute(
    db,
  );
  const windowsOf = (account: string | null, obligations: Obligation[]): object[] =>
    [...reachOf(obligations)].map(([meter, seconds]) => ({ account, meter, seconds }));
  const windows = [
    ...windowsOf(null, []),
    ...capped.flatMap(({ account, obligations }) => windowsOf(account, obligations)),
  ];
  const { rows } = await sql<{ time: Date | null }>`
    with reach as (
      select account collate "C", meter collate "C", now() - seconds * interval '1 second' as since
      from json_to_recordset(${JSON.stringify(windows)}) as given (account text, meter text, seconds int)
    )
    select least(
      (select min(time) from usage join reach using (meter) where reach.account is null and time > since),
      (select min(time) from usage join reach using (account, meter) where time > since)
    ) as time`.execute(db);
  return rows[0]?.time?.toISOString() ?? null;
}

export async function oldestAwaited(db: Database): Promise<{ id: string; time: string } | null> {
  const { rows } = await sql<{ id: string; time: string }>`
    select id, time from (select * from approvals where status = 'pending' offset 0) as pending
    order by position limit 1`.execute(db);
  return rows[0] ?? null;
}

/** Those of these decisions whose approval still lets later calls through. */
export async function standingApprovals(db: Database, ids: string[]): Promise<string[]> {
  const { rows } = await sql<{ id: string; settledAt: string; obligations: Obligation[] }>`
    select approvals.id, settled_at as "settledAt", latest.terms -> 'obligations' as obligations
    from approvals join connections as latest
      on latest.id in (${idsInLineOf(sql`approvals.connection_id`)}) and latest.successor is null
    where approvals.id = any(${ids}) and approvals.status = 'approved'`.execute(db);
  return rows
    .filter(({ settledAt, obligations }) =>
      dutiesOf(obligations)
        .gateway.filter(isConsent)
        .some(({ max_age_seconds: age }) => Date.parse(settledAt) + age * 1000 > Date.now()),
    )
    .map(({ id }) => id);
}
