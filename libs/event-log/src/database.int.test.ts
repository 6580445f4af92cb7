import { createDatabase } from '@handfast/testing/databases';
import { sql } from 'kysely';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { isOutage, openDatabase } from './index.ts';

let url;
let db;
beforeAll(async () => {
  url = await createDatabase();
  db = openDatabase(url, 'outages');
});
afterAll(() => db.destroy());

const errorOf = (work) => work.then(expect.unreachable, (error) => error);
const inTransaction = (work) => errorOf(db.transaction().execute(work));

it('takes a session that is cut, and what is then tried on it, for an outage', async () => {
  const errors = [];
  await inTransaction(async (tx) => {
    const cut = await errorOf(sql`select pg_terminate_backend(pg_backend_pid())`.execute(tx));
    const next = await errorOf(sql`select`.execute(tx));
    errors.push(cut, next);
  });
  expect(errors.map(isOutage)).toEqual([true, true]);
});

it('takes a failure to connect for an outage', async () => {
  const missing = openDatabase(`${url}_missing`, 'outages');
  expect(isOutage(await errorOf(sql`select`.execute(missing)))).toBe(true);
  await missing.destroy();
});

it.each([
  ['a plain Error of our own', () => Promise.reject(new Error('A bug.'))],
  ['a value that cannot be sent', (tx) => sql`select ${{ count: 1n }}`.execute(tx)],
  [
    'a query in a failed transaction',
    (tx) => errorOf(sql`select 1 / 0`.execute(tx)).then(() => sql`select`.execute(tx)),
  ],
])('does not take %s for an outage', async (_, work) => {
  expect(isOutage(await inTransaction(work))).toBe(false);
});
