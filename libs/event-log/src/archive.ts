// The only way in which events leave a log. The caller knows that the ledger has archived them.
import type { LogMark } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { sql } from 'kysely';
import { type Database, isLockTimeout, lockInTurn } from './database.ts';

/** Of a schema. Whoever removes what has been archived holds it alone. */
const LOCK = sql`hashtextextended('archive of ' || current_schema(), 0)`;

/**
 * Lets a table that only grows lose rows, in a transaction of `removingArchived`. `refused` is a
 * query for those among the rows `gone` that had to stay.
 */
export const archivableMigration = (table: string, refused: string): string => `
  drop trigger append_only on ${table};
  create trigger append_only before update or delete or truncate on ${table} for each statement
    when (current_setting('handfast.archiving', true) is distinct from 'on')
    execute function refuse_change();
  create trigger never_rewritten before update or truncate on ${table} for each statement
    when (current_setting('handfast.archiving', true) = 'on')
    execute function refuse_change();

  create function refuse_unarchived() returns trigger language plpgsql as $$
  begin
    if exists (${refused}) then
      raise exception '% is append-only, but for what has been archived', tg_table_name;
    end if;
    return null;
  end $$;
  -- A temporary table must not pass for the one that says what has been archived.
  do $$ begin
    execute format('alter function refuse_unarchived set search_path = %I, pg_temp', current_schema());
  end $$;
  create trigger only_archived after delete on ${table} referencing old table as gone
    for each statement when (current_setting('handfast.archiving', true) = 'on')
    execute function refuse_unarchived();
`;

/** Every log has it, though only those of calls are ever archived. */
export const LOG_STARTS_MIGRATION = `
  -- The last event of each archive. After the latest the log has no gap.
  create table log_starts (position bigint primary key, id uuid not null, time timestamptz not null);
  create trigger append_only before update or delete or truncate on log_starts
    for each statement execute function refuse_change();
`;

/** Only whole streams may go, and only of these `kinds`, such as `task`. */
export const archivableStreamsMigration = (kinds: string[]): string =>
  archivableMigration(
    'events',
    `select from gone
      where position > (select coalesce(max(position), 0) from log_starts)
        or split_part(stream, ':', 1) <> all('{${kinds.join()}}')
        or (select true from events where stream = gone.stream limit 1)`,
  );

/** One batch of removal. It takes no lock that an append needs. */
export function removingArchived<Tables, Result>(
  db: Database<Tables>,
  work: (tx: Database<Tables>) => Promise<Result>,
): Promise<Result> {
  return db.transaction().execute(async (tx) => {
    await lockInTurn(tx as Database, sql`array[${LOCK}]`).catch((cause: unknown) => {
      if (!isLockTimeout(cause)) throw cause;
      const message = 'Tables are being rebuilt. Archive again once that has ended.';
      throw new HandfastError('unavailable', message, { cause });
    });
    await sql`set local handfast.archiving = 'on'`.execute(tx);
    return work(tx);
  });
}

/** Waits for a batch of removal that has begun, and keeps off any other until the transaction ends. */
export async function pauseRemoval(db: Database): Promise<void> {
  await sql`select pg_advisory_xact_lock_shared(${LOCK})`.execute(db);
}

/** Has followers and taps begin after this event. A restored log may have another in its place. */
export async function moveStart(db: Database, last: LogMark | undefined): Promise<void> {
  if (!last) return;
  await sql`
    insert into log_starts
    select position, id, time from events where position = ${last.position} and id = ${last.id}
    on conflict do nothing`.execute(db);
}

/** Gives the positions of their events. Their keys must have expired. */
export async function removeStreams(tx: Database, streams: string[]): Promise<number[]> {
  const { rows } = await sql<{ position: number }>`
    with removed as (delete from events where stream = any(${streams}) returning position),
      erased as (delete from contents where position = any(array(select position from removed)))
    select position from removed`.execute(tx);
  return rows.map(({ position }) => position);
}

/** Of events, in one batch. One stream that is longer goes by itself. */
const MAX_REMOVED = 5_000;

/** As many of these streams as one batch takes. */
export function batchOf<Stream extends { length: number }>(streams: Stream[]): Stream[] {
  let total = 0;
  return streams.filter(({ length }, at) => (total += length) <= MAX_REMOVED || at === 0);
}
