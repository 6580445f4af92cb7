// Use is a running total, so a rebuild needs to know where that stood when its first calls were archived.
import type { PolicyEvent } from '@handfast/contracts';
import type { BareEvent, Database } from '@handfast/event-log';
import { sql } from 'kysely';
import { meteredIn } from '../records/accounts.ts';

export const ARCHIVED_USAGE_MIGRATION = `
  -- For each meter, one row of usage that counts every decision which has been archived.
  create table archived_usage (like usage including constraints, primary key (account, meter));
`;

/** For decisions that are leaving the log. If a spend's own row has been pruned, the next counts it. */
export async function keepTotals(
  tx: Database,
  decisions: BareEvent<Extract<PolicyEvent, { type: 'CallDecided' }>>[],
): Promise<void> {
  const spends = decisions.flatMap(({ data, time }) =>
    Object.keys(data.spent ?? {}).flatMap((meter) =>
      Object.values(meteredIn(data)).map((account) => ({ account, meter, time })),
    ),
  );
  if (spends.length === 0) return;
  await sql`
    insert into archived_usage
    select kept.* from (
      select account, meter, max(time) as time
      from json_to_recordset(${JSON.stringify(spends)}) as spend (account text, meter text, time timestamptz)
      group by account, meter
    ) as last, lateral (
      select * from usage
      where account = last.account collate "C" and meter = last.meter collate "C" and time >= last.time
      order by time limit 1
    ) as kept
    on conflict (account, meter) do update set time = excluded.time, total = excluded.total
    where excluded.time > archived_usage.time`.execute(tx);
}

/** Has totals that were made again from the remaining decisions go on from the kept ones. */
export async function continueTotals(tx: Database, schema: string): Promise<void> {
  await sql`
    update usage set total = usage.total + base.total - coalesce((
      select total from usage as counted
      where (counted.account, counted.meter) = (base.account, base.meter) and counted.time <= base.time
      order by counted.time desc limit 1
    ), 0)
    from archived_usage as base
    where (usage.account, usage.meter) = (base.account, base.meter) and usage.time > base.time
  `.execute(tx);
  await sql`
    delete from usage using archived_usage as base
    where (usage.account, usage.meter) = (base.account, base.meter) and usage.time <= base.time
  `.execute(tx);
  await sql`
    insert into usage select * from archived_usage
    union all
    select live.* from ${sql.id(schema, 'usage')} as live
    join archived_usage as base using (account, meter) where live.time < base.time`.execute(tx);
}
