import { randomUUID } from 'node:crypto';
import { HandfastError } from '@handfast/errors';
import { EventLog, migrate, openDatabase } from '@handfast/event-log';
import { Background, createLogger } from '@handfast/service';
import { createDatabase } from '@handfast/testing/databases';
import { beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { migrations } from '../migrations.ts';
import { Settings } from '../settings.ts';
import { TaskStore } from '../tasks/task-store.ts';
import { tasksProjection } from '../tasks/tasks.projection.ts';
import { Deliveries } from './deliveries.ts';

const access = { connectionId: 'c', caller: 'did:web:a', callee: 'did:web:b' };
const turn = { message: { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'hello' }] } };
const opening = () => ({ id: randomUUID(), access, contextId: 'x', decisionId: randomUUID() });

let url;
beforeAll(async () => {
  url = await createDatabase();
  await migrate(url, 'tasks', migrations);
});

/** A replica whose bus loses every notice. */
function replica(driverFor?) {
  const [settings, logger] = [Settings.parse({}), createLogger('tasks', 'silent')];
  const [db, background] = [openDatabase(url, 'tasks'), new Background('tasks', logger)];
  onTestFinished(() => background.stop().then(() => db.destroy()));
  const log = new EventLog(db, [tasksProjection], () => {});
  const store = new TaskStore(settings, log, db, { notify() {}, onNotice() {} }, background);
  const [lease, allows] = [
    { id: randomUUID() },
    { permitFor: () => ({ async renew() {} }), async renewAll() {} },
  ];
  const rest = [lease, background, store, allows, { for: driverFor }];
  const deliveries = new Deliveries(settings, logger, ...rest);
  function stop() {
    background.beginDrain(0);
    return deliveries.beforeApplicationShutdown();
  }
  return { store, deliveries, lease, stop };
}

it('answers a waiting caller although the notice of the end was lost', async () => {
  const [waiter, other] = [replica(), replica()];
  const command = { type: 'Queue', opening: opening(), turn, waitsFor: 'runtime' };
  const task = await other.store.change(command.opening.id, null, command);
  const waiting = waiter.store.until(task, ({ reason }) => reason !== null, 3_600_000);

  const ending = { state: 'TASK_STATE_CANCELED', reason: 'canceled_by_caller', text: 'Canceled.' };
  await other.store.change(task.id, task, { type: 'Cancel', ending });
  expect((await waiting).status.state).toBe(ending.state);
});

it('does not read a watched task again for its own output, committed or still under way', async () => {
  const { store } = replica();
  const claim = { replica: randomUUID(), ...opening() };
  let task = await store.change(claim.id, null, {
    type: 'Deliver',
    opening: claim,
    turn,
    ...claim,
  });
  store.watch(task, (changed) => (task = changed));
  const progress = { status: { state: 'TASK_STATE_WORKING' } };
  const output = () => store.change(task.id, task, { type: 'Progress', ...claim, progress });
  const load = vi.spyOn(store, 'load');
  const findChanged = vi
    .spyOn(store, 'findChanged')
    .mockImplementationOnce(async () => [(await output()).id])
    .mockImplementationOnce(async () => (void output(), [task.id]));

  await expect.poll(() => findChanged.mock.calls.length).toBeGreaterThan(2);
  expect([task.version, load.mock.calls]).toEqual([3, []]);
});

it('puts back what it has not sent when it stops, and claims no more', async () => {
  const [sent, stuck, late] = [opening(), opening(), opening()];
  let isSent = false;
  async function send(job) {
    await job.permit.renew();
    isSent = true;
    await job.rest(3_600_000);
  }
  const { store, deliveries, lease, stop } = replica(async ({ id }) => {
    if (id === sent.id) return { send };
    throw new HandfastError('unavailable', 'The identity service is not answering.');
  });
  await Promise.all([sent, stuck].map((each) => deliveries.start(null, each, turn)));
  await expect.poll(() => isSent).toBe(true);

  await Promise.all([deliveries.start(null, late, turn), stop()]);
  expect(await Promise.all([sent, stuck, late].map(({ id }) => store.load(id)))).toMatchObject([
    { replica: lease.id, waitsFor: null },
    { replica: null, waitsFor: 'runtime' },
    { replica: null, waitsFor: 'runtime' },
  ]);
  expect(() => deliveries.start(null, opening(), turn)).toThrow('is stopping');
});
