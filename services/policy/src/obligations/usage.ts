import type { PolicyEvent } from '@handfast/contracts';
import type { Gauge } from '@handfast/decision';
import { type Database, type InlineProjection, PREPARED, textArray } from '@handfast/event-log';
import { sql } from 'kysely';
import { meteredIn } from '../records/accounts.ts';
import { continueTotals } from './archived-usage.ts';
import { pruneUsage } from './usage-pruning.ts';

export type AccountGauge = Gauge & { account: string };

/** The windows end now by the database's clock, which is also the one that dates the use. */
export async function readUsage(db: Database, gauges: AccountGauge[]): Promise<number[]> {
  if (gauges.length === 0) return [];
  const totalAt = (end: unknown): unknown => sql`coalesce((
    select total from usage where account = gauge.account and meter = gauge.meter and time <= ${end}
    order by time desc limit 1
  ), 0)`;
  const start = sql`statement_timestamp() - gauge.seconds * interval '1 second'`;
  const { rows } = await sql<{ used: number }>`${PREPARED}
    select (${totalAt(sql`'infinity'`)} - ${totalAt(start)})::float8 as used
    from unnest(
      ${textArray(gauges.map(({ account }) => account))},
      ${textArray(gauges.map(({ meter }) => meter))},
      ${textArray(gauges.map(({ seconds }) => seconds))}::int[]
    ) with ordinality as gauge (account, meter, seconds, index)
    order by index`.execute(db);
  return rows.map(({ used }) => used);
}

/** Whoever spends holds the account's lock, so the total that it adds to is the latest. */
export const usageProjection: InlineProjection<Extract<PolicyEvent, { type: 'CallDecided' }>> = {
  tables: ['usage'],
  types: ['CallDecided'],
  concerns: ({ data }) => data.spent !== undefined,
  async carryOver(tx, schema) {
    await continueTotals(tx, schema);
    // What was rightly pruned is no difference.
    await pruneUsage(
      tx,
      sql`not exists (
        select from ${sql.id(schema, 'usage')} as live
        where (live.account, live.meter, live.time) = (old.account, old.meter, old.time)
      )`,
    );
  },
  steps(events) {
    const spends = events.flatMap(({ id, data }) =>
      [...new Set(Object.values(meteredIn(data)))].flatMap((account) =>
        Object.entries(data.spent ?? {}).map(([meter, cost]) => ({ id, account, meter, cost })),
      ),
    );
    return sql`spent as (
      insert into usage
      select account, meter, time, coalesce((
        select total from usage where account = spend.account and meter = spend.meter
        order by time desc limit 1
      ), 0) + sum(sum(cost)) over (partition by account, meter order by time)
      from json_to_recordset(${JSON.stringify(spends)})
        as spend (id uuid, account text, meter text, cost numeric)
      join input using (id)
      group by account, meter, time
      on conflict (account, meter, time) do update set total = excluded.total
    )`;
  },
};
