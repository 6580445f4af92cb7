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
  rebuild,
} from './index.ts';

const toCents = { upcast: ({ euros }) => ({ cents: euros * 100 }) };
const withCurrency = { upcast: ({ cents }) => ({ cents, currency: 'EUR' }) };
const RELEASES = [[], [toCents], [toCents, withCurrency]].map((earlier) => ({
  Paid: { earlier },
  Noted: {},
}));
const WRITTEN = [{ euros: 1 }, { cents: 250 }, { cents: 7, currency: 'USD' }];
const CURRENT = [{ cents: 100, currency: 'EUR' }, { cents: 250, currency: 'EUR' }, WRITTEN[2]];

const payments = {
  tables: ['payments'],
  types: ['Paid'],
  async apply(tx, events) {
    for (const { data } of events) await tx.insertInto('payments').values(data).execute();
  },
};
const shapesOf = (events) => events.map(({ schemaVersion, data }) => [schemaVersion, data]);

let url;
let schemas = 0;
beforeAll(async () => {
  url = await createDatabase();
});

/** A log to which three releases have each written one payment. */
async function setUp() {
  const schema = `service_${++schemas}`;
  const table = 'create table payments (cents int, currency text)';
  await migrate(url, schema, {
    1: LOG_MIGRATION + LOG_STARTS_MIGRATION,
    2: FOLLOWER_MIGRATION,
    3: table,
  });
  const db = openDatabase(url, schema);
  onTestFinished(() => db.destroy());
  const logs = RELEASES.map(
    (events, at) => new EventLog(db, at === 2 ? [payments] : [], () => {}, 'policy', events),
  );
  for (const [at, data] of WRITTEN.entries())
    await logs[at].append('account', at, [{ type: 'Paid', data }]);
  const follow = (following) =>
    new Follower(
      db,
      (_, request) => logs[2].page(request),
      { logs: { policy: undefined }, ...following },
      { policy: RELEASES[2] },
    );
  const rows = async () => (await sql`select * from payments order by cents`.execute(db)).rows;
  return { db, log: logs[2], older: logs[1], follow, rows };
}

it("gives a decider every version in today's shape", async () => {
  const { log } = await setUp();
  const evolve = (seen, { data }) => [...(seen ?? []), data];
  expect(await log.load('account', { evolve })).toEqual(CURRENT);
});

it('moves the version of one type, and of no other', async () => {
  const { log } = await setUp();
  await log.append('note', 0, [{ type: 'Noted', data: {} }]);
  const { events } = await log.page({ after: 0 });
  expect(shapesOf(events)).toEqual([...WRITTEN.map((data, at) => [at + 1, data]), [1, {}]]);
});

it("rebuilds a projection that knows only today's shape", async () => {
  const { db, log, rows } = await setUp();
  await rebuild(db, log.replay(), { check: false });
  expect(await rows()).toEqual([CURRENT[2], CURRENT[0], CURRENT[1]]);
});

it("gives a follower today's shape, also when it rebuilds", async () => {
  const { db, follow, rows } = await setUp();
  await sql`delete from payments`.execute(db);
  const follower = follow(payments);
  await follower.catchUp();
  expect(await rows()).toEqual([CURRENT[2], CURRENT[0], CURRENT[1]]);
  expect(await rebuild(db, follower.replay(), { check: true })).toEqual([
    { table: 'payments', rows: 3, missing: 0, unexpected: 0 },
  ]);
});

it('gives a follower that attests events what was written', async () => {
  const { follow } = await setUp();
  const seen = [];
  await follow({ asWritten: true, apply: async (_, events) => seen.push(...events) }).catchUp();
  expect(shapesOf(seen)).toEqual(WRITTEN.map((data, at) => [at + 1, data]));
});

it('refuses a version from a later release', async () => {
  const { older } = await setUp();
  await expect(older.read('account')).rejects.toThrow('has written version 3 of Paid');
});

it('completes a peer as 0.1.0 stored it, and leaves one of today alone', async () => {
  const { db } = await setUp();
  const log = new EventLog(db, [], () => {}, 'policy');
  const [id, origin] = ['peer:did:peer:did:agent', 'https://peer.test'];
  const first = { format: 1, url: `${origin}/card`, origin, credential: { id, sealed: 'x' } };
  const today = { id, url: `${origin}/card`, origin, endpoint: `${origin}/a2a` };
  const data = { agent: 'did:agent', peer: 'did:peer' };
  const events = [first, today, undefined].map((content) => ({ type: 'PeerAdded', data, content }));
  await log.append(id, 0, events);

  const contents = (await log.read(id)).map(({ content }) => content);
  expect(contents).toEqual([{ ...first, id, endpoint: origin }, today, undefined]);
});
