import { sql } from 'kysely';
import type { Database } from './database.ts';

const SWEEP_SIZE = 5_000;

/** The event that holds a key, unless its time is up. Then the key is freed for another. */
export async function holderOfKey<Data>(
  db: Database,
  key: string,
): Promise<{ id: string; data: Data } | undefined> {
  const { rows } = await sql<{ id: string; data: Data }>`
    with freed as (delete from event_keys where key = ${key} and expires_at <= now())
    select id, data from event_keys join events using (position)
    where key = ${key} and expires_at > now()`.execute(db);
  return rows[0];
}

/** Deletes keys whose time is up, and says whether more may be left. */
export async function sweepKeys(db: Database): Promise<boolean> {
  const { numAffectedRows } = await sql`
    delete from event_keys where key = any(array(
      select key from event_keys where expires_at <= now()
      order by expires_at limit ${SWEEP_SIZE} for update skip locked
    ))`.execute(db);
  return Number(numAffectedRows) === SWEEP_SIZE;
}
