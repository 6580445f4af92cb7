import { HandfastError } from '@handfast/errors';
import { type RawBuilder, sql } from 'kysely';
import { type Database, isForbidden, openDatabase } from './database.ts';

/** SQL by name. Names run in alphabetical order, and a released migration is never edited. */
export type Migrations = Record<string, string>;

/**
 * Ends the name of a migration after which earlier releases still work. It is in the name because
 * that is all that they can see of it.
 */
const ADDITIVE = '-additive';

/** As Kysely's migrator makes them, which earlier releases use. */
const bookkeepingOf = (schema: string): RawBuilder<unknown> => sql`
  create table if not exists ${sql.id(schema)}.kysely_migration (
    name varchar(255) primary key,
    timestamp varchar(255) not null
  );
  create table if not exists ${sql.id(schema)}.kysely_migration_lock (
    id varchar(255) primary key,
    is_locked integer not null default 0
  );
  insert into kysely_migration_lock values ('migration_lock', 0) on conflict do nothing`;

/** Safe when replicas start together: one migrates, in one transaction, while the others wait. */
export async function migrate(url: string, schema: string, migrations: Migrations): Promise<void> {
  const db: Database = openDatabase(url, schema, { unhurried: true });
  try {
    await db.transaction().execute((tx) => migrateIn(tx, schema, migrations));
  } catch (error) {
    if (!isForbidden(error)) throw error;
    throw new HandfastError(
      'cannot_start',
      `The ${schema} schema is not up to date, or not this role's to use. Run \`handfast migrate\` as its owner.`,
      { cause: error },
    );
  } finally {
    await db.destroy();
  }
}

/**
 * Depends on nothing outside its transaction, and leaves nothing in the session. So no pooler can
 * send its tables to another schema, and no lost connection keeps its lock.
 */
export async function migrateIn(
  tx: Database,
  schema: string,
  migrations: Migrations,
): Promise<void> {
  await sql`select set_config('search_path', ${schema}, true),
    pg_advisory_xact_lock(hashtext(${`handfast.${schema}`}))`.execute(tx);
  const pending = await pendingMigrations(tx, schema, migrations);
  if (pending.length === 0) return;
  // Even with `if not exists`, making a schema takes a right that the owner of one may lack.
  const found = await sql`select from pg_namespace where nspname = ${schema}`.execute(tx);
  if (found.rows.length === 0) await sql`create schema ${sql.id(schema)}`.execute(tx);
  await bookkeepingOf(schema).execute(tx);
  for (const name of pending.sort()) {
    await sql.raw(migrations[name] as string).execute(tx);
    await sql`insert into kysely_migration values (${name}, ${new Date().toISOString()})`.execute(
      tx,
    );
  }
}

async function migrationsRun(
  db: Database,
  schema: string,
): Promise<{ name: string; timestamp: string }[]> {
  const table = await sql`
    select from pg_tables where schemaname = ${schema} and tablename = 'kysely_migration'`.execute(
    db,
  );
  if (table.rows.length === 0) return [];
  return db
    .withSchema(schema)
    .selectFrom('kysely_migration')
    .select(['name', 'timestamp'])
    .orderBy('name')
    .execute();
}

/**
 * Tells one gateway's data from another's: it is when the schema was made, to the millisecond.
 * Every release has stored that, and every backup keeps it. Undefined before the first migration.
 */
export async function dataIdOf(db: Database, schema: string): Promise<string | undefined> {
  return (await migrationsRun(db, schema))[0]?.timestamp;
}

/** The names of those not yet run. Throws if a later release has made the data unfit for this one. */
export async function pendingMigrations(
  db: Database,
  schema: string,
  known: Migrations,
): Promise<string[]> {
  const rows = await migrationsRun(db, schema);
  const pending = Object.keys(known).filter((name) => !rows.some((row) => row.name === name));
  // With one of ours still to run, a stranger's is not from a later release but from another line.
  const unknown = rows.find(
    ({ name }) => !Object.hasOwn(known, name) && (pending.length > 0 || !name.endsWith(ADDITIVE)),
  );
  if (unknown) {
    throw new HandfastError(
      'cannot_start',
      `The ${schema} data was written by a newer Handfast (migration ${unknown.name}). Upgrade to open it.`,
    );
  }
  return pending;
}
