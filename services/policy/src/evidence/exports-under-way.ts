// An export cannot account for inputs that are erased while it is written. Retention erases all the
// time, so it waits for exports. It waits only so long, lest exporting put it off for ever.
import { type Database, lockLog } from '@handfast/event-log';
import { sql } from 'kysely';

export const EXPORTS_MIGRATION = `
  -- Transient.
  create table exports_under_way (id text primary key, until timestamptz not null);
`;

const MAX_WAIT_MS = 3_600_000;

/** Whoever erases locks the log too, so an erasure that has begun is in the export. */
export async function deferErasures(db: Database, id: string, forMs: number): Promise<void> {
  await db.transaction().execute(async (tx) => {
    await lockLog(tx);
    await sql`
      with lapsed as (delete from exports_under_way where until < now() and id <> ${id})
      insert into exports_under_way values (${id}, now() + ${forMs} * interval '1 millisecond')
      on conflict (id) do update set until = excluded.until`.execute(tx);
  });
}

/** How overdue an erasure that nobody asked for must be to go ahead now. */
export async function patienceOf(db: Database): Promise<number> {
  const { rows } = await sql`select from exports_under_way where until > now() limit 1`.execute(db);
  return rows.length > 0 ? MAX_WAIT_MS : 0;
}
