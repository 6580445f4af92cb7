import { createDatabase } from '@handfast/testing/databases';
import { sql } from 'kysely';
import { afterAll, beforeAll, expect, it } from 'vitest';
import {
  cutContent,
  eraseContent,
  eraseStreams,
  EventLog,
  LOG_MIGRATION,
  LOG_STARTS_MIGRATION,
  migrate,
  openDatabase,
} from './index.ts';

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
const positionsOf = (events) => events.map(({ position }) => position);
const UNDO = new Error('Rolls the test back.');

let db;
beforeAll(async () => {
  const url = await createDatabase();
  await migrate(url, 'reads', { 1: LOG_MIGRATION + LOG_STARTS_MIGRATION });
  db = openDatabase(url, 'reads');
  const log = new EventLog(db, [], () => {});
  // Positions 1 to 6, each with ten bytes of content but the last.
  const said = upTo(5).map((n) => ({
    type: 'Said',
    data: { odd: n % 2 },
    content: `${n}`.repeat(8),
  }));
  const key = { value: 'key', lifetimeMs: 600_000 };
  await log.append('talk:a', 0, [...said, { type: 'Ended', data: {}, key }], { actor: 'ada' });
  await log.append('talk:b', 0, [{ type: 'Other', data: {}, content: 'secret' }], { actor: 'bo' });
  await log.append(
    'noise',
    0,
    upTo(3_000).map((n) => ({ type: 'Said', data: {}, content: n })),
  );
  await sql`analyze`.execute(db);
});
afterAll(() => db.destroy());

/** Runs `work` and undoes it. It must have found its rows by index, among thousands. */
async function byIndex(work) {
  const run = db.transaction().execute(async (tx) => {
    const rowsRead = async () =>
      (
        await sql`select sum(seq_tup_read + idx_tup_fetch)::int as n from pg_stat_xact_user_tables`.execute(
          tx,
        )
      ).rows[0].n;
    const before = await rowsRead();
    await work(new EventLog(tx, [], () => {}), tx);
    const read = (await rowsRead()) - before;
    expect(read).toBeGreaterThan(0);
    expect(read).toBeLessThan(200);
    throw UNDO;
  });
  await run.catch((error) => (error === UNDO ? undefined : Promise.reject(error)));
}

it('gives both ends of a stream, each event once', () =>
  byIndex(async (log) => {
    expect(positionsOf(await log.ends('talk:a', 2))).toEqual([1, 2, 5, 6]);
    expect(positionsOf(await log.ends('talk:a', 4))).toEqual(upTo(6));
  }));

it('ends a tail with the event that passes the limit', () =>
  byIndex(async (log) => {
    expect(await log.tails(['talk:a 1', 'talk:a 5'], 9, 15)).toMatchObject([
      { key: 'talk:a 1', version: 2, content: '22222222', isOver: false },
      { key: 'talk:a 1', version: 3, content: '33333333', isOver: true },
      { key: 'talk:a 5', version: 6, content: undefined, isOver: false },
    ]);
    expect(await log.tails(['talk:a 0'], 9, 5)).toMatchObject([{ size: 10, content: undefined }]);
  }));

it('measures streams', () =>
  byIndex(async (log) => {
    expect(await log.sizes(['talk:a', 'none'])).toEqual([
      { stream: 'talk:a', bytes: 50 },
      { stream: 'none', bytes: 0 },
    ]);
  }));

it('finds events by actor, by data and by key', () =>
  byIndex(async (log) => {
    expect(positionsOf(await log.begunBy('bo', 'talk:'))).toEqual([7]);
    const where = { odd: '1', unset: undefined };
    expect(positionsOf(await log.between(1, 9, { type: 'Said', where }))).toEqual([3, 5]);
    expect(await log.holders(['key', 'free'])).toMatchObject([{ key: 'key', position: 6 }]);
  }));

it('reads positions in the order given, until their content passes the limit', () =>
  byIndex(async (log) => {
    expect(positionsOf(await log.at([5, 6, 1, 2], 15))).toEqual([5, 1]);
    expect(positionsOf(await log.at([5, 6, 1, 2]))).toEqual([5, 1, 2]);
  }));

it('opens no digest of another type, or of content that is cut or erased', () =>
  byIndex(async (log, tx) => {
    const cut = [{ position: 2, remnant: '"2"' }];
    expect([await cutContent(tx, cut), await cutContent(tx, cut)]).toEqual([[{ position: 2 }], []]);
    expect(await eraseContent(tx, [{ position: 3 }, { position: 6 }])).toEqual([{ position: 3 }]);

    const whole = { salt: expect.any(String), body: '"11111111"' };
    expect(await log.openings('Said', [1, 2, 3, 7], 99)).toEqual([whole, null, null, null]);
    expect(await log.at([2, 3])).toMatchObject([{ content: '2' }]);
  }));

it('lists what is left to erase', () =>
  byIndex(async (log, tx) => {
    expect(positionsOf(await log.erasable(3, 3))).toEqual([4, 5, 7]);
    await eraseStreams(tx, ['talk:a']);
    expect(positionsOf(await log.erasable(0, 9, [1, 7]))).toEqual([7]);
  }));
