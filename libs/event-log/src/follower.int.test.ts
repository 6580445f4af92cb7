import { createDatabase } from '@handfast/testing/databases';
import { sql } from 'kysely';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import {
  EventLog,
  Follower,
  FOLLOWER_MIGRATION,
  LOG_MIGRATION,
  LOG_STARTS_MIGRATION,
  migrate,
  openDatabase,
} from './index.ts';

const SEEN = `${FOLLOWER_MIGRATION} create table seen (turn serial, name text)`;

const named = (name, type = 'Wanted') => ({ type, data: { name } });
const namesOf = (prefix, length) => Array.from({ length }, (_, index) => `${prefix} ${index}`);

let url;
let schemas = 0;
beforeAll(async () => {
  url = await createDatabase();
});

async function newDatabase(migration) {
  const schema = `service_${++schemas}`;
  await migrate(url, schema, { '1': migration });
  const db = openDatabase(url, schema);
  onTestFinished(() => db.destroy());
  return db;
}

async function setUp() {
  const newLog = async () =>
    new EventLog(await newDatabase(LOG_MIGRATION + LOG_STARTS_MIGRATION), [], () => {});
  const logs = { policy: await newLog(), tasks: await newLog() };
  const db = await newDatabase(SEEN);
  const record = (tx, events) =>
    sql`insert into seen (name) select unnest(${events.map(({ data }) => data.name)}::text[])`.execute(
      tx,
    );
  const follow = ({ apply = record, read = (log, request) => logs[log].page(request) } = {}) =>
    new Follower(db, read, { logs: { policy: ['Wanted'], tasks: undefined }, apply });
  const seen = async () =>
    (await sql`select name from seen order by turn`.execute(db)).rows.map(({ name }) => name);
  return { logs, follow, record, seen };
}

it('applies each event once, after its cause, with two replicas and a live writer', async () => {
  const { logs, follow, seen } = await setUp();
  let writing = true;
  const replicas = [follow(), follow()].map(async (follower) => {
    while (writing) await follower.catchUp();
    await follower.catchUp();
  });
  for (let index = 0; index < 40; index += 1) {
    await logs.policy.append(`s${index}`, 0, [named(`cause ${index}`), named('no', 'Other')]);
    await logs.tasks.append(`s${index}`, 0, [named(`effect ${index}`)]);
  }
  writing = false;
  await Promise.all(replicas);

  const names = await seen();
  expect(names).toHaveLength(80);
  expect(names.filter((name) => name.startsWith('cause'))).toEqual(namesOf('cause', 40));
  expect(names.filter((name) => name.startsWith('effect'))).toEqual(namesOf('effect', 40));
  for (let index = 0; index < 40; index += 1) {
    expect(names.indexOf(`cause ${index}`)).toBeLessThan(names.indexOf(`effect ${index}`));
  }
});

it('holds an effect back while its cause lies pages ahead', async () => {
  const { logs, follow, seen } = await setUp();
  const backlog = namesOf('no', 4_500).map((name) => named(name, 'Other'));
  await logs.policy.append('a', 0, [...backlog, named('cause')]);
  await logs.tasks.append('a', 0, [named('effect')]);
  await follow().catchUp();
  expect(await seen()).toEqual(['cause', 'effect']);
});

it('keeps the order when a cause and its effect are written between two reads', async () => {
  const { logs, follow, seen } = await setUp();
  let reads = 0;
  const follower = follow({
    async read(log, request) {
      const page = await logs[log].page(request);
      if (++reads === 1) {
        await logs.policy.append('a', 0, [named('cause')]);
        await logs.tasks.append('a', 0, [named('effect')]);
      }
      return page;
    },
  });
  await follower.catchUp();
  await follower.catchUp();
  expect(await seen()).toEqual(['cause', 'effect']);
});

it('neither loses nor repeats events when applying them fails', async () => {
  const { logs, follow, record, seen } = await setUp();
  await logs.tasks.append('a', 0, [named('once')]);
  const apply = (tx, events) => record(tx, events).then(() => Promise.reject(new Error('crash')));
  await expect(follow({ apply }).catchUp()).rejects.toThrow('crash');
  await follow().catchUp();
  expect(await seen()).toEqual(['once']);
});

it.each([0, 1, 3])('refuses a log that was restored and then grew by %i', async (growth) => {
  const { logs, follow } = await setUp();
  await logs.tasks.append('a', 0, [named('lost')]);
  await follow().catchUp();
  logs.tasks = logs.policy;
  await logs.tasks.append(
    'a',
    0,
    namesOf('new', growth).map((name) => named(name, 'Other')),
  );
  await expect(follow().catchUp()).rejects.toMatchObject({ code: 'log_diverged' });
});
