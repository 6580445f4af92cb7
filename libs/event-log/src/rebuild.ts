import type { RebuiltTable } from '@handfast/contracts';
import { sql } from 'kysely';
import { pauseRemoval } from './archive.ts';
import type { Database } from './database.ts';

/** One attempt at making some tables again from a log. */
export interface Replay {
  tables: string[];
  /** The one-row table that every writer of those tables holds. */
  lock: string;
  /** Applies what the log holds beyond what earlier calls applied, and touches no other table. */
  advance(tx: Database): Promise<void>;
  /** Copies from the live tables, which are in `schema`, the columns that no log determines. */
  carryOver?(tx: Database, schema: string): Promise<void>;
}

/** Replaying may wait for another service's log. */
const IDLE_TIMEOUT = '60s';

/**
 * Replays into temporary tables that hide the live ones, and compares the two. Unless this is only
 * a `check`, live tables that differ are then replaced. Writers wait for that last step alone.
 */
export async function rebuild(
  db: Database,
  replay: Replay,
  { check }: { check: boolean },
): Promise<RebuiltTable[]> {
  const isolation = check ? 'repeatable read' : 'read committed';
  return db
    .transaction()
    .setIsolationLevel(isolation)
    .execute(async (tx) => {
      await pauseRemoval(tx);
      const schema = await shadow(tx, replay.tables);
      await replay.advance(tx);
      if (!check) {
        await sql`select from ${sql.table(replay.lock)} for update`.execute(tx);
        await replay.advance(tx);
      }
      await replay.carryOver?.(tx, schema);
      const compared: RebuiltTable[] = [];
      for (const table of replay.tables) compared.push(await compare(tx, schema, table));
      if (!check && compared.some(({ missing, unexpected }) => missing + unexpected > 0))
        await replace(tx, schema, replay.tables);
      return compared;
    });
}

/** Gives the schema of the live tables. */
async function shadow(tx: Database, tables: string[]): Promise<string> {
  // Changing the search path also has prepared statements look their tables up again.
  const { rows } = await sql<{ schema: string }>`
    select current_schema() as schema,
      set_config('search_path', 'pg_temp, ' || quote_ident(current_schema()), true),
      set_config('statement_timeout', '0', true),
      set_config('idle_in_transaction_session_timeout', ${IDLE_TIMEOUT}, true)`.execute(tx);
  const { schema } = rows[0] as { schema: string };
  for (const table of tables) {
    await sql`
      create temporary table ${sql.id(table)} (like ${sql.id(schema, table)} including all)
      on commit drop`.execute(tx);
  }
  return schema;
}

async function compare(tx: Database, schema: string, table: string): Promise<RebuiltTable> {
  const { rows } = await sql<Omit<RebuiltTable, 'table'>>`
    select coalesce(sum(rebuilt), 0)::bigint as rows,
      coalesce(sum(greatest(rebuilt - live, 0)), 0)::bigint as missing,
      coalesce(sum(greatest(live - rebuilt, 0)), 0)::bigint as unexpected
    from (
      select count(*) filter (where is_live) as live, count(*) filter (where not is_live) as rebuilt
      from (
        select sha256(convert_to(one::text, 'utf8')), true from ${sql.id(schema, table)} as one
        union all
        select sha256(convert_to(one::text, 'utf8')), false from ${sql.id('pg_temp', table)} as one
      ) as either (digest, is_live) group by digest
    ) as counted`.execute(tx);
  return { table, ...(rows[0] as Omit<RebuiltTable, 'table'>) };
}

/** Each step is one statement, so that foreign keys are checked only when all tables are done. */
async function replace(tx: Database, schema: string, tables: string[]): Promise<void> {
  const { rows } = await sql<{ table: string; columns: string }>`
    select table_name as table, string_agg(quote_ident(column_name), ', ') as columns
    from information_schema.columns
    where table_schema = ${schema} and table_name = any(${tables}) and is_generated = 'NEVER'
    group by table_name`.execute(tx);
  const deletes = rows.map(({ table }) => sql`delete from ${sql.id(schema, table)}`);
  const inserts = rows.map(
    ({ table, columns }) => sql`
      insert into ${sql.id(schema, table)} (${sql.raw(columns)})
      select ${sql.raw(columns)} from ${sql.id('pg_temp', table)}`,
  );
  for (const step of [deletes, inserts]) {
    const parts = step.map((part, index) => sql`${sql.id(`part${index}`)} as (${part})`);
    await sql`with ${sql.join(parts)} select`.execute(tx);
  }
}
