import { once } from 'node:events';
import { HandfastError } from '@handfast/errors';
import { migrate, openDatabase } from '@handfast/event-log';
import { createDatabase } from '@handfast/testing/databases';
import { sql } from 'kysely';
import { beforeAll, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { Background } from './background.ts';
import { createLogger } from './logger.ts';
import { Outbox, type Outcome, pauseAfter, type Queue } from './outbox.ts';
import { Setbacks } from './setbacks.ts';

interface Letter {
  id: number;
  receiver: string;
  page: number;
  attempts: number;
}

const HOUR = 3_600_000;
const logger = createLogger('test', 'silent');
let url: string;
let db: ReturnType<typeof openDatabase>;

beforeAll(async () => {
  url = await createDatabase();
  await migrate(url, 'post', {
    '001-letters': `
      create table letters (
        id serial primary key, receiver text not null, page integer not null default 0,
        attempts integer not null default 0, due_at timestamptz not null default now()
      )`,
  });
  db = openDatabase(url, 'post');
  return () => db.destroy();
});
beforeEach(() => sql`truncate letters restart identity`.execute(db).then(() => {}));

const owe = (receiver: string, count = 1) =>
  sql`insert into letters (receiver) select ${receiver} from generate_series(1, ${count})`.execute(
    db,
  );
async function letters() {
  const { rows } = await sql<Letter & { isDue: boolean }>`
    select *, due_at <= now() as "isDue" from letters order by id`.execute(db);
  return rows;
}
const emptied = () => expect.poll(letters).toEqual([]);

/** A send that ends when the test says so. */
function heldSend() {
  const calls: { row: Letter; end: (outcome: Outcome) => void }[] = [];
  const send: Queue<Letter>['send'] = ({ row }) => new Promise((end) => calls.push({ row, end }));
  return { calls, send, reaches: (count: number) => expect.poll(() => calls.length).toBe(count) };
}

function startReplica(queue: Partial<Queue<Letter>> & Pick<Queue<Letter>, 'send'>) {
  const own = openDatabase(url, 'post');
  const background = new Background('post', logger);
  const outbox = new Outbox(own, background, logger);
  const wake = outbox.open<Letter>({
    name: 'letters',
    table: 'letters',
    key: ['id'],
    ready: sql`select *, receiver as lane from letters where receiver <> 'not ready'`,
    everyMs: 20,
    limit: 8,
    perLane: 4,
    leaseMs: HOUR,
    retries: { firstMs: HOUR, longestMs: HOUR },
    ...queue,
  });
  /** After it, nothing more of this replica reaches Postgres. */
  const crash = () => background.stop().then(() => own.destroy());
  onTestFinished(crash);
  return { wake, crash, stop: () => outbox.beforeApplicationShutdown() };
}

it('doubles the pause up to the longest, less any jitter', () => {
  const retries = { firstMs: 1_000, longestMs: 5_000 };
  expect([1, 2, 3, 4, 5_000].map((attempts) => pauseAfter(attempts, retries))).toEqual([
    1_000, 2_000, 4_000, 5_000, 5_000,
  ]);
  vi.spyOn(Math, 'random').mockReturnValueOnce(0.5);
  expect(pauseAfter(2, { ...retries, jitter: 0.5 })).toBe(1_500);
});

it("does not count an outage of our own as the receiver's failure", async () => {
  await owe('a');
  const attempts: number[] = [];
  const noted = vi.spyOn(Setbacks.prototype, 'note');
  onTestFinished(() => noted.mockRestore());
  startReplica({
    async send({ row }) {
      if (attempts.push(row.attempts) === 1) throw new HandfastError('unavailable', 'Starting.');
      return 'done';
    },
  });
  await emptied();
  expect(attempts).toEqual([0, 0]);
  expect(noted).toHaveBeenCalledOnce();
});

it('sends each item once when two replicas race for them', async () => {
  const sent: number[][] = [[], []];
  for (const own of sent) {
    startReplica({
      async send({ row }) {
        own.push(row.id);
        await vi.waitUntil(() => sent.every(({ length }) => length > 0), 10_000);
        return 'done';
      },
    });
  }
  await Promise.all(['a', 'b', 'c', 'd'].map((receiver) => owe(receiver, 50)));
  await emptied();
  expect(sent.flat().sort((a, b) => a - b)).toEqual(Array.from({ length: 200 }, (_, i) => i + 1));
});

it('goes on from the stored progress of a replica that dies in mid-send', async () => {
  await owe('a');
  const dying = heldSend();
  const { crash } = startReplica({
    leaseMs: 300,
    async send(claim, signal) {
      claim.note({ page: 2 });
      await claim.renew();
      return dying.send(claim, signal);
    },
  });
  await dying.reaches(1);
  await crash();

  const heir = heldSend();
  startReplica(heir);
  await heir.reaches(1);
  expect(heir.calls[0].row).toMatchObject({ page: 2, attempts: 0 });
  heir.calls[0].end('done');
  await emptied();
});

it('renews the lease of a send that outlasts it', async () => {
  await owe('a');
  const slow = heldSend();
  startReplica({ ...slow, leaseMs: 300 });
  await slow.reaches(1);
  const { rows } = await sql<{ due_at: Date }>`select due_at from letters`.execute(db);
  const outlasting = sql`
    select from letters where now() > ${rows[0].due_at}::timestamptz + interval '1 ms' and due_at > now()`;
  await expect.poll(async () => (await outlasting.execute(db)).rows).toHaveLength(1);
  slow.calls[0].end('done');
  await emptied();
  expect(slow.calls).toHaveLength(1);
});

it.each<Outcome>(['done', { failure: 'Refused.' }, { againInMs: HOUR }])(
  'ignores the late outcome %o of an item that is owed afresh',
  async (outcome) => {
    await owe('a');
    const held = heldSend();
    const giveUp = vi.fn<() => Promise<void>>();
    startReplica({ ...held, giveUp, retries: { firstMs: HOUR, longestMs: HOUR, attempts: 1 } });
    await held.reaches(1);
    await sql`update letters set due_at = now(), page = 1`.execute(db);
    // The look that finds this one has passed over the first, which the replica is still sending.
    await owe('b');
    await held.reaches(2);
    expect(held.calls[1].row.receiver).toBe('b');

    held.calls[0].end(outcome);
    await held.reaches(3);
    expect(held.calls[2].row).toMatchObject({ id: 1, page: 1, attempts: 0 });
    expect(giveUp).not.toHaveBeenCalled();
  },
);

it('gives up a poisoned item, and sends those behind it meanwhile', async () => {
  await owe('a', 3);
  const tried: string[] = [];
  const giveUp = vi.fn<() => Promise<void>>();
  startReplica({
    limit: 1,
    retries: { firstMs: 1, longestMs: 5, attempts: 3 },
    giveUp,
    send({ row }) {
      tried.push(`${row.id} after ${row.attempts}`);
      if (row.id === 1) throw new TypeError('It cannot be read.');
      return Promise.resolve('done');
    },
  });
  await emptied();
  expect(tried.slice(0, 3).sort()).toEqual(['1 after 0', '2 after 0', '3 after 0']);
  expect(tried.slice(3)).toEqual(['1 after 1', '1 after 2']);
  expect(giveUp.mock.calls).toMatchObject([[{ id: 1 }, 'It cannot be read.']]);
});

it('counts a failure and not a postponement, and leaves what is not ready', async () => {
  for (const receiver of ['not ready', 'away', 'failing']) await owe(receiver);
  startReplica({
    send: async ({ row }) => (row.receiver === 'away' ? { againInMs: HOUR } : { failure: 'No.' }),
  });
  await expect.poll(letters).toMatchObject([
    { attempts: 0, isDue: true },
    { attempts: 0, isDue: false },
    { attempts: 1, isDue: false },
  ]);
});

it('keeps a slow receiver to its lane, and all to the limit', async () => {
  await owe('slow', 20);
  const held = heldSend();
  startReplica({ ...held, limit: 6 });
  await held.reaches(4);
  await owe('other', 20);
  await held.reaches(6);
  held.calls[5].end('done');
  await held.reaches(7);
  expect(held.calls.map(({ row }) => row.receiver[0]).join('')).toBe('ssssooo');
});

it('works off a backlog, and looks when woken, with no wait for the timer', async () => {
  await owe('a', 20);
  const { wake } = startReplica({ everyMs: HOUR, send: async () => 'done' });
  await emptied();
  await owe('b');
  wake();
  await emptied();
  await owe('c');
  wake('22');
  await expect.poll(letters).toEqual([]);
});

it('sends what it gathers from elsewhere', async () => {
  const held = heldSend();
  const gather = sql`insert into letters (id, receiver) values (7, 'a') on conflict do nothing`;
  startReplica({ ...held, gather });
  await held.reaches(1);
  expect(held.calls[0].row.id).toBe(7);
});

it('gives back what it is sending when it stops, and takes no more', async () => {
  await owe('interruptible');
  await owe('hanging');
  const held = heldSend();
  let started = 0;
  const { stop } = startReplica({
    send(claim, signal) {
      started += 1;
      if (claim.row.receiver === 'hanging') return held.send(claim, signal);
      return once(signal, 'abort').then(() => ({ failure: 'Aborted.' }));
    },
  });
  await held.reaches(1);
  await stop();
  expect(await letters()).toMatchObject([
    { attempts: 0, isDue: true },
    { attempts: 0, isDue: true },
  ]);
  expect(started).toBe(2);
});
