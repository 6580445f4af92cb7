import { createDatabase } from '@handfast/testing/databases';
import { sql } from 'kysely';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  EventLog,
  isOutage,
  lockInTurn,
  LOG_MIGRATION,
  LOG_STARTS_MIGRATION,
  migrate,
  openDatabase,
} from './index.ts';
import { rebuild } from './rebuild.ts';

const TOTALS = 'create table totals (stream text primary key, total int check (total >= 0))';

const totals = {
  tables: ['totals'],
  types: ['Added'],
  async apply(tx, events) {
    for (const { stream, data, content } of events) {
      if (data.amount === 13) throw new TypeError('A bug in the projection.');
      await sql`insert into totals values (${stream}, ${data.amount + (content?.bonus ?? 0)})
        on conflict (stream) do update set total = totals.total + excluded.total`.execute(tx);
    }
  },
};

const counter = {
  decide: (total, amount) => [{ type: 'Added', data: { amount, before: total ?? 0 } }],
  evolve: (total, { data }) => (total ?? 0) + data.amount,
};

const added = (amount, content) => ({ type: 'Added', data: { amount }, content });
const noted = (data = {}, content) => ({ type: 'Noted', data, content });
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
const outcomeOf = (append) => append.then(() => 'ok').catch((error) => error.code ?? error.name);

let url;
let schemas = 0;
beforeAll(async () => {
  url = await createDatabase();
});

/** Two replicas of a new service, each with its own pool. */
async function replicas() {
  const schema = `service_${++schemas}`;
  await migrate(url, schema, { '1_log': LOG_MIGRATION + LOG_STARTS_MIGRATION, '2_totals': TOTALS });
  const pools = [openDatabase(url, schema), openDatabase(url, schema)];
  onTestFinished(() => Promise.all(pools.map((pool) => pool.destroy())));
  const logs = pools.map((pool) => new EventLog(pool, [totals], vi.fn()));
  const rows = async (text) => (await sql.raw(text).execute(pools[0])).rows;
  return { log: logs[0], logs, db: pools[0], rows };
}

describe('append', () => {
  it('gives back what a later read gives, and pages leave the content out', async () => {
    const { log } = await replicas();
    const text = 'quote " slash \\ {brace}, NULL \0 \ud800 😀';
    const events = [noted({ text }, { secret: text }), noted([null]), noted('NULL', null)];
    const stored = await log.append('a "stream", {odd}', 0, events, { actor: 'NULL' });

    expect(stored).toMatchObject(events.map((event, at) => ({ ...event, version: at + 1 })));
    expect(await log.read('a "stream", {odd}')).toEqual(stored);
    const page = await log.page({ after: 0 });
    expect(page.events).toEqual(stored.map((event) => ({ ...event, content: undefined })));
  });

  it('refuses a version that is behind or ahead', async () => {
    const { log } = await replicas();
    await log.append('a', 0, [noted(), noted()]);
    for (const version of [0, 1, 3]) {
      expect(await outcomeOf(log.append('a', version, [noted()]))).toBe('version_conflict');
    }
    expect(await log.head()).toBe(2);
  });

  it('lets exactly one writer have each version, within and across replicas', async () => {
    const { log, logs } = await replicas();
    for (let version = 0; version < 15; version += 1) {
      const event = version % 2 ? added(1) : noted();
      const outcomes = await Promise.all(
        [...logs, ...logs].map((each) => outcomeOf(each.append('a', version, [event]))),
      );
      const losses = outcomes.filter((outcome) => outcome !== 'ok');
      expect(losses).toEqual(Array(3).fill('version_conflict'));
    }
    expect((await log.read('a')).map(({ position }) => position)).toEqual(upTo(15));
  });

  it('lets no transaction inherit the counter from one that hangs, or a lock from one that waits for it', async () => {
    const { log, db } = await replicas();
    const holder = await db.startTransaction().execute();
    await sql`set local idle_in_transaction_session_timeout = 0`.execute(holder);
    await log.append('first', 0, [noted()], { tx: holder });
    const stuck = await db.startTransaction().execute();
    await lockInTurn(stuck, sql`array[1]`);
    const waits = [
      db.transaction().execute((tx) => lockInTurn(tx, sql`array[1]`)),
      log.append('second', 0, [noted()], { tx: stuck }),
    ].map((wait) => wait.catch((error) => [error.code, isOutage(error)]));
    expect(await Promise.all(waits)).toEqual([
      ['55P03', true],
      ['55P03', true],
    ]);
    await stuck.rollback().execute();
    await holder.rollback().execute();
  });

  it('commits appends that arrive together in one transaction', async () => {
    const { log, rows } = await replicas();
    await Promise.all(upTo(50).map((n) => log.append(`s${n}`, 0, [added(1)])));
    expect(await rows('select count(*) from events group by xmin::text')).toEqual([{ count: 50 }]);
    expect(log.announce).toHaveBeenCalledOnce();
  });

  it('fails a bad append alone, and stores no part of it', async () => {
    const { log, rows } = await replicas();
    const appends = [
      ['first', 0, [added(1)]],
      ['nul\0', 0, [noted()]],
      ['ahead', 4, [noted()]],
      ['negative', 0, [noted({}, 'content'), added(-1)]],
      ['bad id', 0, [{ ...noted(), id: 'not a uuid' }]],
      ['unlucky', 0, [added(13)]],
      ['last', 0, [added(2)]],
    ];
    const outcomes = await Promise.all(appends.map((append) => outcomeOf(log.append(...append))));
    expect(outcomes.join(' ')).toBe('ok 22021 version_conflict 23514 22P02 TypeError ok');
    expect(await rows('select position, stream from events order by 1')).toEqual([
      { position: 1, stream: 'first' },
      { position: 2, stream: 'last' },
    ]);
    expect(await rows('select from contents')).toEqual([]);
  });

  it('never shows a reader a gap, while writers race, fail and roll back', async () => {
    const { log, logs, db } = await replicas();
    let writing = true;
    const writers = upTo(8).map(async (writer) => {
      const own = logs[writer % 2];
      for (let version = 0; version < 10; version += 1) {
        const abandoned = db.transaction().execute(async (tx) => {
          await log.append(`abandoned ${writer}`, 0, [noted()], { tx });
          throw new RangeError('Changed my mind.');
        });
        await Promise.all([
          own.append(`s${writer}`, version, [noted()]),
          outcomeOf(own.append('negative', 0, [added(-1)])),
          outcomeOf(abandoned),
        ]);
      }
    });
    const written = Promise.all(writers).finally(() => (writing = false));

    const seen = [];
    for (let after = 0, isLast = false; !isLast;) {
      isLast = !writing;
      const page = await log.page({ after });
      seen.push(...page.events);
      after = page.through;
    }
    await written;
    expect(seen.map(({ position }) => position)).toEqual(upTo(80));
    const times = seen.map(({ time }) => time);
    expect(times).toEqual(times.toSorted());
  });

  it('carries on after Postgres has dropped its connections', async () => {
    const { log, rows } = await replicas();
    await log.append('a', 0, [noted()]);
    await expect(rows('select pg_terminate_backend(pg_backend_pid())')).rejects.toThrow(/terminat/);
    await expect.poll(() => outcomeOf(log.append('a', 1, [noted()]))).toBe('ok');
  });
});

describe('execute', () => {
  it('decides again on the new state when another writer got in first', async () => {
    const { log, logs } = await replicas();
    const states = await Promise.all(upTo(8).map((n) => logs[n % 2].execute('a', counter, 1)));
    expect(states.toSorted((a, b) => a - b)).toEqual(upTo(8));
    expect((await log.read('a')).map(({ data }) => data.before + 1)).toEqual(upTo(8));
  });

  it('takes any number of commands for one stream at once', async () => {
    const { log, logs } = await replicas();
    await Promise.all(upTo(60).map((n) => logs[n % 2].execute('a', counter, 1)));
    expect(await log.load('a', counter)).toBe(60);
  });

  it('reads the stream when what the caller knew is stale', async () => {
    const { log } = await replicas();
    await log.execute('a', counter, 5);
    expect(await log.execute('a', counter, 1, { known: { state: null, version: 0 } })).toBe(6);
  });
});

it.each(["update events set actor = 'eve'", 'delete from events', 'truncate events'])(
  'refuses to %s',
  async (statement) => {
    const { log, rows } = await replicas();
    await log.append('a', 0, [noted()]);
    await expect(rows(statement)).rejects.toThrow('events is append-only');
  },
);

it('rebuilds the projection that live appends made, content included', async () => {
  const { log, logs, rows, db } = await replicas();
  const run = upTo(90).map((n) => (n % 3 ? added(1, { bonus: n }) : noted()));
  await Promise.all(upTo(5).map((n) => log.append(`s${n}`, 0, run)));
  const live = await rows('select * from totals order by 1');
  expect(live).toEqual(upTo(5).map((n) => ({ stream: `s${n}`, total: 2_760 })));
  const history = await log.read('s1');

  await rows('update totals set total = 0');
  await rows(`insert into totals values ('stray', 1)`);
  await Promise.all([
    rebuild(db, log.replay(), { check: false }),
    logs[1].append('z', 0, [added(7)]),
  ]);
  expect(await rows('select * from totals order by 1')).toEqual([
    ...live,
    { stream: 'z', total: 7 },
  ]);
  expect(await log.read('s1')).toEqual(history);
});
