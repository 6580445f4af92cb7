import { createDatabase, query } from '@handfast/testing/databases';
import { pgBouncerMissing, startPgBouncer } from '@handfast/testing/pgbouncer';
import { Kysely, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { EventLog, LOG_MIGRATION, LOG_STARTS_MIGRATION, migrate, openDatabase } from './index.ts';
import { migrateIn } from './migrate.ts';

const LOG = { '1': LOG_MIGRATION + LOG_STARTS_MIGRATION };
const REFUSAL = /transaction or statement mode, such as PgBouncer/;

async function setUp(settings) {
  const direct = await createDatabase();
  const { url, stop } = await startPgBouncer(direct, settings);
  // Other programs' clients, which set nothing up.
  const pool = new pg.Pool({ connectionString: url, max: 4 });
  const others = new Kysely({ dialect: new PostgresDialect({ pool }) });
  onTestFinished(() => others.destroy().finally(stop));
  const logs = async () =>
    (
      await query(direct, `select schemaname from pg_tables where tablename = 'events' order by 1`)
    ).map(({ schemaname }) => schemaname);
  return { url, others, logs };
}

describe.skipIf(pgBouncerMissing)('PgBouncer', () => {
  it.each([
    ['idle', {}, 0],
    ['down to one backend', { default_pool_size: 1 }, 0],
    ['busy', {}, 4],
    ['giving out two backends in turn', { server_round_robin: 1, default_pool_size: 2 }, 2],
    ['resetting each backend', { server_reset_query_always: 1 }, 0],
    ['in statement mode', { pool_mode: 'statement' }, 0],
  ])('is refused by name when it shares sessions: %s', async (_, settings, clients) => {
    const { url, others, logs } = await setUp({ pool_mode: 'transaction', ...settings });
    const done = new AbortController();
    const busy = Array.from({ length: clients }, async () => {
      while (!done.signal.aborted) await sql`select pg_sleep(0.002)`.execute(others);
    });
    for (let attempt = 0; attempt < 10; attempt += 1) {
      await expect(migrate(url, 'refused', LOG)).rejects.toThrow(REFUSAL);
    }
    done.abort();
    await Promise.all(busy);

    expect(await logs()).toEqual([]);
    const { rows } = await sql`show search_path`.execute(others);
    expect(rows).toEqual([{ search_path: '"$user", public' }]);
  });

  it('could not misplace a migration even if it were let through', async () => {
    const { others, logs } = await setUp({ pool_mode: 'transaction', default_pool_size: 2 });
    const schemas = ['a', 'b', 'c'];
    await Promise.all(
      [...schemas, ...schemas].map((schema) =>
        others.transaction().execute((tx) => migrateIn(tx, schema, LOG)),
      ),
    );
    expect(await logs()).toEqual(schemas);
    const { rows } = await sql`select from pg_locks where locktype = 'advisory'
      and database = (select oid from pg_database where datname = current_database())`.execute(
      others,
    );
    expect(rows).toEqual([]);
  });

  it('works in session mode, slow queries included', async () => {
    const { url, logs } = await setUp({ pool_mode: 'session' });
    const schemas = ['a', 'b', 'c'];
    const useSchema = async (schema) => {
      await migrate(url, schema, LOG);
      const db = openDatabase(url, schema);
      onTestFinished(() => db.destroy());
      const log = new EventLog(db, [], () => {});
      await log.append('note', 0, [{ type: 'Noted', data: { schema } }]);
      await sql`select pg_sleep(3.5)`.execute(db);
      expect((await log.page({ after: 0 })).events).toMatchObject([{ data: { schema } }]);
    };
    await Promise.all(schemas.map(useSchema));
    expect(await logs()).toEqual(schemas);
  });
});
