import { HandfastError } from '@handfast/errors';
import { type Migration, Migrator, sql } from 'kysely';
import { type Database, isForbidden, openDatabase } from './database.ts';

/** SQL by name. Names run in alphabetical order, and a released migration is never edited. */
export type Migrations = Record<string, string>;

/**
 * Ends the name of a migration after which earlier releases still work. It is in the name because
 * that is all that they can see of it.
 */
const ADDITIVE = '-additive';

/** Safe when replicas start together: one migrates, in one transaction, while the others wait. */
export async function migrate(url: string, schema: string, migrations: Migrations): Promise<void> {
  const pool = openDatabase(url, schema, { unhurried: true });
  try {
    await pool.connection().execute(async (db) => {
      // Kysely's own lock is taken only after it has made the schema and its tables. This one ends
      // with the session.
      await sql`select pg_advisory_lock(hashtext(${`handfast.${schema}`}))`.execute(db);
      if ((await pendingMigrations(db, schema, migrations)).length === 0) return;
      const steps = Object.entries(migrations).map(([name, text]): [string, Migration] => [
        name,
        {
          async up(tx) {
            await sql.raw(text).execute(tx);
          },
        },
      ]);
      const { error } = await new Migrator({
        db,
        migrationTableSchema: schema,
        provider: { getMigrations: async () => Object.fromEntries(steps) },
      }).migrateToLatest();
      if (isForbidden(error)) {
        throw new HandfastError(
          'cannot_start',
          `The ${schema} schema is not up to date, or not this role's to use. Run \`handfast migrate\` as its owner.`,
          { cause: error },
        );
      }
      if (error) throw error;
    });
  } finally {
    await pool.destroy();
  }
}

/** The names of those not yet run. Throws if a later release has made the data unfit for this one. */
export async function pendingMigrations(
  db: Database,
  schema: string,
  known: Migrations,
): Promise<string[]> {
  const table = await sql<{
    id: string | null;
  }>`select to_regclass('kysely_migration') as id`.execute(db);
  if (!table.rows[0]?.id) return Object.keys(known);
  const { rows } = await sql<{ name: string }>`select name from kysely_migration`.execute(db);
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
