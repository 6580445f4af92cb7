import { createDatabase, query } from '@handfast/testing/databases';
import { startProxy } from '@handfast/testing/proxy';
import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import { isOutage, migrate, openDatabase } from './index.ts';
import { Pool } from './pool.ts';

const errorOf = (work) => work.then(expect.unreachable, (error) => error);
const write = (db) => sql`update notes set count = count + 1`.execute(db);
const fill = (db) =>
  Promise.all(Array.from({ length: 8 }, () => sql`select pg_sleep(0.1)`.execute(db)));
const NOTES = { '1': 'create table notes (count int); insert into notes values (0)' };

async function setUp({ onTestFinished }, options = {}) {
  const url = await createDatabase();
  await migrate(url, 'pooled', NOTES);
  const proxy = await startProxy(url);
  const db = openDatabase(proxy.url, 'pooled', options);
  onTestFinished(() => db.destroy().finally(proxy.stop));
  const name = new URL(url).pathname.slice(1);
  const backends = (where = 'true') =>
    query(
      url,
      `select pid from pg_stat_activity where datname = '${name}' and pid <> pg_backend_pid() and ${where}`,
    );
  return { url, name, proxy, db, backends };
}

describe.concurrent('a connection that goes silent', () => {
  it('costs one query, and leaves nothing on the server', async (test) => {
    const { db, proxy, backends } = await setUp(test);
    await fill(db);
    proxy.silence();
    expect(isOutage(await errorOf(write(db)))).toBe(true);
    await test.expect.poll(() => backends()).toEqual([]);
    await Promise.all([write(db), fill(db)]);
  });

  it('ends a migration, which the next start can then run', async (test) => {
    const { url, proxy, backends } = await setUp(test);
    const slow = { ...NOTES, '2': 'select pg_sleep(2); update notes set count = 7' };
    const failing = errorOf(migrate(proxy.url, 'pooled', slow));
    await test.expect.poll(() => backends(`wait_event = 'PgSleep'`)).toHaveLength(1);
    proxy.silence();
    expect(isOutage(await failing)).toBe(true);
    await migrate(proxy.url, 'pooled', slow);
    expect(await query(url, 'select count from pooled.notes')).toEqual([{ count: 7 }]);
  });

  it('is given up in the end if the server cannot be asked about it', async (test) => {
    const { proxy } = await setUp(test);
    const pool = new Pool({ config: { connectionString: proxy.url }, settings: {}, patienceMs: 1 });
    const client = await pool.connect();
    test.onTestFinished(() => (client.release(), pool.end()));
    proxy.silence();
    proxy.refuse();
    await expect(client.query('select', [])).rejects.toThrow('gone silent');
  });

  it('is not assumed of a slow query while the server takes no new connections', async (test) => {
    const { db, proxy } = await setUp(test);
    await write(db);
    proxy.refuse();
    expect((await sql`select from pg_sleep(3)`.execute(db)).rows).toHaveLength(1);
  });

  it('is not mistaken for a slow query, even under a role that cannot see it', async (test) => {
    const { url, name, db } = await setUp(test);
    await query(url, `create role ${name}; alter database ${name} set role = ${name}`);
    const { rows } = await sql`select current_user as role from pg_sleep(5)`.execute(db);
    expect(rows).toEqual([{ role: name }]);
  });
});

it('replaces all its connections once one turns out to be read-only', async (test) => {
  const { url, name, db } = await setUp(test);
  await query(url, `alter database ${name} set default_transaction_read_only = on`);
  await fill(db);
  await query(url, `begin read write; alter database ${name} reset all; commit`);
  expect(isOutage(await errorOf(write(db)))).toBe(true);
  await Promise.all(Array.from({ length: 16 }, () => write(db)));
});

it("reads and writes the same values whatever the database's own settings", async (test) => {
  const { url, name, db } = await setUp(test);
  const odd = {
    DateStyle: 'SQL, DMY',
    TimeZone: 'Asia/Kathmandu',
    IntervalStyle: 'sql_standard',
    bytea_output: 'escape',
    client_encoding: 'LATIN1',
    default_transaction_isolation: 'serializable',
    extra_float_digits: '-10',
    standard_conforming_strings: 'off',
    array_nulls: 'off',
    transform_null_equals: 'on',
  };
  for (const [setting, value] of Object.entries(odd)) {
    await query(url, `alter database ${name} set ${setting} = '${value}'`);
  }
  const time = new Date('2026-03-04T05:06:07.890Z');
  const { rows } = await sql`select
    ${time}::timestamptz as time, to_json(${time}::timestamptz) as "timeInJson",
    to_json(interval '1 day 2 hours') as interval, to_json('\\x00ff'::bytea) as bytes,
    length(${'é😀'}) as length, current_setting('transaction_isolation') as isolation,
    0.1::float8 + 0.2 as sum, ${['a', null]}::text[] as list, 1 = null as unknown`.execute(db);
  expect(rows[0]).toEqual({
    time,
    timeInJson: '2026-03-04T05:06:07.89+00:00',
    interval: '1 day 02:00:00',
    bytes: '\\x00ff',
    length: 2,
    isolation: 'read committed',
    sum: 0.1 + 0.2,
    list: ['a', null],
    unknown: null,
  });
});
