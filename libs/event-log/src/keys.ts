import { sql } from 'kysely';
import type { Database } from './database.ts';

const SWEEP_SIZE = 5_000;

interface KeyHolder<Data> {
  key: string;
  id: string;
  data: Data;
}

/** The events that hold these keys. A key whose time is up is freed for another instead. */
export async function holdersOfKeys<Data>(
  db: Database,
  keys: string[],
): Promise<KeyHolder<Data>[]> {
  const { rows } = await sql<KeyHolder<Data>>`
    with freed as (delete from event_keys where key = any(${keys}) and expires_at <= now())
    select key, id, data from event_keys join events using (position)
    where key = any(${keys}) and expires_at > now()`.execute(db);
  return rows;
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
