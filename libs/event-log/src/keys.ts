import { sql } from 'kysely';
import type { Database } from './database.ts';

const SWEEP_SIZE = 5_000;

/** Deletes keys whose time is up, and says whether more may be left. */
export async function sweepKeys(db: Database): Promise<boolean> {
  const { numAffectedRows } = await sql`
    delete from event_keys where key = any(array(
      select key from event_keys where expires_at <= now()
      order by expires_at limit ${SWEEP_SIZE} for update skip locked
    ))`.execute(db);
  return Number(numAffectedRows) === SWEEP_SIZE;
}
