import { connectionOptions } from '@handfast/bus';
import { createDatabase } from '@handfast/testing/databases';
import { jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { afterAll, beforeAll, expect, inject, it, onTestFinished } from 'vitest';
import {
  EventLog,
  LOG_MIGRATION,
  LOG_STARTS_MIGRATION,
  migrate,
  openDatabase,
  ownerOfStream,
  Relay,
} from './index.ts';

const notes = (length) => Array.from({ length }, (_, n) => ({ type: 'Noted', data: { n } }));
const idsOf = (events) => events.map(({ id }) => id);

let url;
let connections;
let manager;
let schemas = 0;
beforeAll(async () => {
  url = await createDatabase();
  const options = connectionOptions(inject('natsUrl'), 'test');
  connections = [await connect(options), await connect(options)];
  manager = await jetstreamManager(connections[0]);
});
afterAll(() => Promise.all(connections.map((connection) => connection.close())));

async function setUp() {
  const name = `relayed${++schemas}`;
  await migrate(url, name, { '1': LOG_MIGRATION + LOG_STARTS_MIGRATION });
  const db = openDatabase(url, name);
  onTestFinished(() => db.destroy());
  const log = new EventLog(db, [], () => {});
  const relay = new Relay(connections[0], name, log, 'data');
  return { name, stream: `HANDFAST_${name.toUpperCase()}`, log, relay };
}

/** Steps the relays until the stream holds `count` events, and gives them. */
async function relayed(relays, stream, count) {
  const stepAll = async () => {
    await Promise.all(relays.map((relay) => relay.step()));
    return (await manager.streams.info(stream)).state.last_seq;
  };
  await expect.poll(stepAll).toBe(count);
  const consumer = await manager.jetstream().consumers.get(stream);
  const events = [];
  for await (const message of await consumer.fetch({ max_messages: count })) {
    events.push({ ...message.json(), natsSubject: message.subject });
  }
  return events;
}

it('publishes CloudEvents without their content', async () => {
  const { name, stream, log, relay } = await setUp();
  const event = { type: 'Noted', data: { n: 1 }, content: 'private' };
  const [stored] = await log.append('note-1', 0, [event], { actor: 'ada' });
  expect(await relayed([relay], stream, 1)).toEqual([
    {
      natsSubject: `handfast.events.${name}.Noted.v1`,
      sequence: '0000000000000001',
      specversion: '1.0',
      id: stored.id,
      source: `/handfast/${name}`,
      type: `handfast.${name}.Noted.v1`,
      subject: 'note-1',
      time: stored.time,
      actor: 'ada',
      contentdigest: stored.contentDigest,
      data: { n: 1 },
    },
  ]);
});

it('neither repeats nor reorders events when two relays run at once', async () => {
  const { name, stream, log } = await setUp();
  const stored = await log.append('a', 0, notes(2_500));
  const relays = connections.map((connection) => new Relay(connection, name, log, 'data'));
  expect(idsOf(await relayed(relays, stream, 2_500))).toEqual(idsOf(stored));
});

it('ignores a relay that was overtaken after it saw an empty stream', async () => {
  const { name, stream, log, relay } = await setUp();
  const stored = await log.append('a', 0, notes(3));
  const overtaken = new Relay(
    connections[0],
    name,
    {
      page: (request) => relayed([relay], stream, 3).then(() => log.page(request)),
      start: () => log.start(),
    },
    'data',
  );
  await overtaken.step();
  stored.push(...(await log.append('a', 3, notes(2))));
  expect(idsOf(await relayed([relay], stream, 5))).toEqual(idsOf(stored));
});

it('fills a wiped stream again', async () => {
  const { stream, log, relay } = await setUp();
  const stored = await log.append('a', 0, notes(5));
  await relayed([relay], stream, 5);
  await manager.streams.delete(stream);
  expect(idsOf(await relayed([relay], stream, 5))).toEqual(idsOf(stored));
});

it.each([2, 5, 8])('starts again from a restored log that has %i events for 5', async (count) => {
  const { name, stream, log, relay } = await setUp();
  await log.append('a', 0, notes(5));
  await relayed([relay], stream, 5);
  const restored = (await setUp()).log;
  const stored = await restored.append('a', 0, notes(count));
  const next = new Relay(connections[0], name, restored, 'data');
  expect(idsOf(await relayed([next], stream, count))).toEqual(idsOf(stored));
});

it('starts again when something else has written to its stream', async () => {
  const { name, stream, log, relay } = await setUp();
  const stored = await log.append('a', 0, notes(1));
  await relayed([relay], stream, 1);
  await manager.jetstream().publish(`handfast.events.${name}.Stray`, 'not JSON');
  stored.push(...(await log.append('a', 1, notes(2))));
  expect(idsOf(await relayed([relay], stream, 3))).toEqual(idsOf(stored));
});

it('goes on after a purge, and fails aloud when JetStream takes nothing', async () => {
  const { stream, log, relay } = await setUp();
  await log.append('a', 0, notes(1));
  await relayed([relay], stream, 1);
  await manager.streams.purge(stream);
  await log.append('a', 1, notes(1));
  await relay.step();
  expect((await manager.streams.info(stream)).state).toMatchObject({ messages: 1, last_seq: 2 });

  await manager.streams.update(stream, { max_msgs: 1, discard: 'new' });
  await log.append('a', 2, notes(1));
  await expect(relay.step()).rejects.toThrow('maximum messages');
});

it('gets past an event that is too large for NATS, by leaving out its data', async () => {
  const { stream, log, relay } = await setUp();
  await log.append('a', 0, [{ type: 'Noted', data: 'é'.repeat(600_000) }, ...notes(1)]);
  const [large, small] = await relayed([relay], stream, 2);
  expect(large).toMatchObject({ dataomitted: true });
  expect(small.data).toEqual({ n: 0 });
});

it('names its data on a stream that it makes, and on one that an earlier release made', async () => {
  const made = await setUp();
  await made.relay.step();
  expect(await ownerOfStream(connections[0], made.name)).toBe('data');

  const { name, stream, log, relay } = await setUp();
  await manager.streams.add({ name: stream, subjects: [`handfast.events.${name}.>`] });
  await manager.consumers.add(stream, { durable_name: 'siem', ack_policy: 'explicit' });
  expect(await ownerOfStream(connections[0], name)).toBeUndefined();
  await log.append('a', 0, notes(1));
  await relayed([relay], stream, 1);
  expect(await ownerOfStream(connections[0], name)).toBe('data');
  expect(await manager.consumers.info(stream, 'siem')).toMatchObject({ num_pending: 1 });
});

it("replaces another gateway's stream, even an empty one", async () => {
  const { name, log, relay } = await setUp();
  await new Relay(connections[0], name, log, 'other data').step();
  while (await relay.step());
  expect(await ownerOfStream(connections[0], name)).toBe('data');
});
