import { createDatabase } from '@handfast/testing/databases';
import { sql } from 'kysely';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { migrate, openDatabase, PREPARED } from './index.ts';

let url;
beforeAll(async () => {
  url = await createDatabase();
});

/** The plan that a connection keeps for a lookup which it prepared while the table had one row. */
async function planAfterGrowth(schema, options) {
  const table = 'create table things (id int primary key) with (autovacuum_enabled = off)';
  await migrate(url, schema, { 1: `${table}; insert into things values (0); analyze things` });
  const db = openDatabase(url, schema, options);
  onTestFinished(() => db.destroy());
  return db.connection().execute(async (one) => {
    for (let id = 0; id < 8; id += 1)
      await sql`${PREPARED} select from things where id = ${id}`.execute(one);
    await sql`insert into things select generate_series(1, 10000)`.execute(one);
    const { rows } = await sql`select name from pg_prepared_statements`.execute(one);
    expect(rows).toHaveLength(1);
    return JSON.stringify(
      (await sql`explain execute ${sql.id(rows[0].name)}(1)`.execute(one)).rows,
    );
  });
}

it("keeps a prepared lookup on its index, which Postgres's own settings would not", async () => {
  expect(await planAfterGrowth('serving')).toMatch(/Index (Only )?Scan/);
  expect(await planAfterGrowth('migrating', { unhurried: true })).toContain('Seq Scan');
});

it('lets a migration scan its tables', async () => {
  await migrate(url, 'scans', {
    1: "create table seen as select current_setting('enable_seqscan')",
  });
  const db = openDatabase(url, 'scans');
  onTestFinished(() => db.destroy());
  expect((await sql`table seen`.execute(db)).rows).toEqual([{ current_setting: 'on' }]);
});
