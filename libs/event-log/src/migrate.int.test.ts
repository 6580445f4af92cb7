import { createDatabase, query } from '@handfast/testing/databases';
import { beforeAll, expect, it } from 'vitest';
import { migrate } from './index.ts';

const FIRST = { '1_runs': 'create table runs (name text); insert into runs values (1)' };
const SECOND = { ...FIRST, '2_more': 'insert into runs values (2)' };

let url;
beforeAll(async () => {
  url = await createDatabase();
});

const runsOf = async (schema) =>
  (await query(url, `select name from ${schema}.runs order by 1`)).map(({ name }) => name);

it('runs each migration once when replicas of several services start together', async () => {
  const schemas = ['one', 'two', 'three'];
  for (const migrations of [FIRST, SECOND]) {
    const replicas = [...schemas, ...schemas, ...schemas];
    await Promise.all(replicas.map((schema) => migrate(url, schema, migrations)));
  }
  for (const schema of schemas) expect(await runsOf(schema)).toEqual(['1', '2']);
});

it('leaves nothing of an upgrade that fails', async () => {
  await migrate(url, 'broken', FIRST);
  const upgrade = migrate(url, 'broken', { ...SECOND, '3_bad': 'select 1 / 0' });
  await expect(upgrade).rejects.toThrow('division by zero');
  expect(await runsOf('broken')).toEqual(['1']);
});

it('opens data that a newer version has only added to, and refuses any other', async () => {
  const added = { ...FIRST, '2_notes-additive': 'create table notes (text text)' };
  await migrate(url, 'newer', added);
  await migrate(url, 'newer', FIRST);
  await expect(migrate(url, 'newer', SECOND)).rejects.toThrow('(migration 2_notes-additive)');

  await migrate(url, 'newer', { ...added, '3_more': 'drop table runs' });
  await expect(migrate(url, 'newer', FIRST)).rejects.toMatchObject({
    code: 'cannot_start',
    message: expect.stringContaining('written by a newer Handfast (migration 3_more)'),
  });
});
