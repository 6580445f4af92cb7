import { connectionOptions } from '@handfast/bus';
import { createDatabase } from '@handfast/testing/databases';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { sql } from 'kysely';
import { afterAll, beforeAll, expect, inject, it, onTestFinished } from 'vitest';
import {
  archivableStreamsMigration,
  batchOf,
  EventLog,
  KeyHolders,
  LOG_MIGRATION,
  LOG_STARTS_MIGRATION,
  migrate,
  moveStart,
  oldStreams,
  openDatabase,
  pauseRemoval,
  rebuild,
  Relay,
  removeStreams,
  removingArchived,
} from './index.ts';

const NAME = 'archived' as any;
const note = { type: 'Noted', data: {}, content: 'private' };
const seen = {
  tables: ['seen'],
  types: ['Noted'],
  apply: (tx, events) =>
    tx
      .insertInto('seen')
      .values(events.map(({ position }) => ({ position })))
      .execute(),
};

let db;
let log: EventLog;
let last;
const remove = (...streams: string[]) => removingArchived(db, (tx) => removeStreams(tx, streams));

/** Positions 1 and 4 to 303 go. The start is 303, and `call:open` has an event on either side. */
beforeAll(async () => {
  const url = await createDatabase();
  const tables = `${LOG_MIGRATION} ${LOG_STARTS_MIGRATION} create table seen (position bigint);`;
  await migrate(url, NAME, { 1: tables + archivableStreamsMigration(['call']) });
  db = openDatabase(url, NAME);
  log = new EventLog(db, [seen as any], () => {});
  for (const stream of ['call:short', 'rule:kept', 'call:open'])
    await log.append(stream, 0, [note]);
  last = (await log.append('call:long', 0, Array(300).fill(note))).at(-1);
  await log.append('call:open', 1, [note]);
  await log.append('call:new', 0, [note]);
});
afterAll(() => db.destroy());

it('lets nothing go before the start has moved', async () => {
  await expect(remove('call:short')).rejects.toThrow('append-only');
  // As when this log alone has been restored, and has grown again.
  await moveStart(db, { position: 303, id: crypto.randomUUID() });
  expect(await log.start()).toEqual({ position: 0 });
  await moveStart(db, last);
  expect(await log.start()).toEqual({ position: 303, id: last.id, time: last.time });
});

it('refuses all but the removal of whole, old streams of calls', async () => {
  for (const stream of ['rule:kept', 'call:open', 'call:new'])
    await expect(remove(stream)).rejects.toThrow('append-only');
  for (const statement of [
    'delete from events where position = 3',
    'update events set actor = null where position = 1',
    'truncate events',
    'delete from log_starts',
    `create temporary table log_starts on commit drop as select 999 as position;
      delete from events where position = 305`,
  ]) {
    const attempt = removingArchived(db, (tx) => sql.raw(statement).execute(tx));
    await expect(attempt).rejects.toThrow('append-only');
  }
  const stray = sql`delete from events where position = 1`.execute(db);
  await expect(stray).rejects.toThrow('append-only');
});

it('removes old streams with their content, a bounded batch at a time', async () => {
  const { streams, next } = await oldStreams(db, log, {
    after: 0,
    limit: 10,
    kinds: ['call'],
    types: [],
  });
  expect([streams.map(({ stream, length, isOver }) => [stream, length, isOver]), next]).toEqual([
    [
      ['call:short', 1, true],
      ['call:open', 2, false],
      ['call:long', 300, true],
    ],
    10,
  ]);
  const lengths = (...all: number[]) => batchOf(all.map((length) => ({ length }))).length;
  expect([lengths(9_000, 1), lengths(4_000, 1_000, 1), lengths()]).toEqual([1, 2, 0]);

  expect(await remove('call:short', 'call:long')).toHaveLength(301);
  expect((await sql`select from contents`.execute(db)).rows).toHaveLength(4);
});

it('rebuilds across the gaps, and removes nothing meanwhile', async () => {
  const [table] = await rebuild(db, log.replay(), { check: true });
  expect(table).toEqual({ table: 'seen', rows: 4, missing: 0, unexpected: 301 });
  await db.transaction().execute(async (tx) => {
    await pauseRemoval(tx);
    await expect(remove()).rejects.toThrow('being rebuilt');
  });
});

it('gives pages from its start, and says where that is to one who asks for more', async () => {
  await expect(log.page({ after: 2 })).rejects.toMatchObject({
    code: 'record_archived',
    fields: { position: 304, time: last.time },
  });
  const mark = await log.seek('2000-01-01T00:00:00Z');
  expect([mark, await log.has(mark)]).toEqual([{ position: 303, id: last.id }, true]);
  const { events } = await log.page({ after: mark.position, afterId: mark.id });
  expect(events.map(({ position }) => position)).toEqual([304, 305]);
});

it("refills a stream from its start, and keeps an operator's settings", async () => {
  const connection = await connect(connectionOptions(inject('natsUrl'), 'test'));
  onTestFinished(() => connection.close());
  const { streams } = await jetstreamManager(connection);
  const relay = new Relay(connection, NAME, log, 'data');
  const name = 'HANDFAST_ARCHIVED';
  async function stepped() {
    await relay.step();
    const { state, config } = await streams.info(name);
    return [state.first_seq, state.last_seq, config.max_msgs];
  }

  await expect.poll(stepped).toEqual([304, 305, -1]);
  await streams.delete(name);
  await streams.add({ name, subjects: [`handfast.events.${NAME}.>`], max_msgs: 77 });
  await expect.poll(stepped).toEqual([304, 305, 77]);

  await log.append('call:later', 0, [note, note]);
  const replicas = [relay, new Relay(connection, NAME, log, 'data')];
  await Promise.all(replicas.map((replica) => replica.step()));
  await Promise.all(replicas.map((replica) => replica.step()));
  await expect.poll(stepped).toEqual([304, 307, 77]);
  expect((await streams.getMessage(name, { seq: 307 }))?.json()).toMatchObject({
    sequence: '0000000000000307',
  });
});

it('looks through the keys only for events that are late enough to hold one', async () => {
  let searches = 0;
  const counting = db.withPlugin({
    transformQuery: ({ node }) => ((searches += 1), node),
    transformResult: async ({ result }) => result,
  });
  const holders = new KeyHolders(counting);
  expect([await holders.among([2]), await holders.among([3, 304]), searches]).toEqual([[], [], 1]);

  const keyed = { ...note, key: { value: 'once', lifetimeMs: 600_000 } };
  const [{ position }] = await log.append('call:keyed', 0, [keyed]);
  for (let run = 0; run < 2; run += 1)
    expect(await holders.among([2, position])).toEqual([position]);
  expect([await holders.among([position - 1]), searches]).toEqual([[], 3]);
});
