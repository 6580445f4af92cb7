import 'reflect-metadata';
import { spawn } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { HandfastError, overLimit } from '@handfast/errors';
import { cacheDirectory, findNats, freePort, startNats } from '@handfast/local-servers';
import { Controller, Logger } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { afterAll, beforeAll, expect, inject, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { SILENCE_MS } from './answers.ts';
import {
  BatchServer,
  Bus,
  connectionOptions,
  Handles,
  presenceSubjectOf,
  subjectAt,
} from './index.ts';

const Text = z.object({ text: z.string() });
const echo = { subject: 'parrot.v1.echo', askedBy: ['ingress'], request: Text, reply: Text };
const held = new Map();

@Controller()
class Parrot {
  @Handles(echo)
  async echo({ text }) {
    if (text === 'missing') throw new HandfastError('agent_not_found', 'No such agent.');
    if (text === 'many') throw overLimit('Too many.', { limit: 2, count: 3 });
    if (text === 'bug') throw new TypeError('A private detail.');
    if (text.startsWith('hold')) await new Promise((release) => held.set(text, release));
    return { text };
  }
}

const explain = (error) =>
  error instanceof HandfastError ? error : new HandfastError('internal', 'It went wrong.');

async function serve(url) {
  const strategy = new BatchServer({ ...connectionOptions(url, 'parrot'), queue: 'q' }, explain);
  const app = await NestFactory.createMicroservice(
    { module: class ParrotModule {}, controllers: [Parrot] },
    { strategy, logger: false },
  );
  await app.listen();
  await strategy.ready();
  return app;
}

let app;
let bus;
beforeAll(async () => {
  app = await serve(inject('natsUrl'));
  bus = await Bus.connect(connectionOptions(inject('natsUrl'), 'test'));
});
afterAll(() => Promise.all([app.close(), bus.close()]));

const say = async (text, contract = echo) => (await bus.call(contract, { text })).text;

it('sends the calls of one turn in one message, and gives each its own reply', async () => {
  const texts = Array.from({ length: 100 }, (_, index) => `call ${index}`);
  const before = bus.connection.stats().outMsgs;
  expect(await Promise.all(texts.map((text) => say(text)))).toEqual(texts);
  expect(bus.connection.stats().outMsgs - before).toBe(1);
});

it('ignores a message that asks for no reply, and logs a request that it cannot read', async () => {
  const logged = vi.spyOn(Logger.prototype, 'error');
  onTestFinished(() => logged.mockRestore());
  bus.connection.publish(echo.subject, '{}');
  bus.connection.publish(echo.subject, '{', { reply: 'nobody' });
  await say('after them');
  expect(logged.mock.calls).toEqual([['A request is not JSON.']]);
});

it('answers the neighbours of a slow call, and waits for it while its handler lives', async () => {
  const patient = { ...echo, timeoutMs: 60_000 };
  const slow = say('hold on', patient);
  expect(await say('quick', patient)).toBe('quick');
  await sleep(SILENCE_MS + 500);
  held.get('hold on')();
  expect(await slow).toBe('hold on');
});

it('fails bad calls alone, each with its own code', async () => {
  const results = await Promise.allSettled(['a', 'missing', 7, 'bug', 'b'].map((t) => say(t)));
  expect(results.map(({ value, reason }) => value ?? [reason.code, reason.message])).toEqual([
    'a',
    ['agent_not_found', 'No such agent.'],
    ['invalid_request', expect.stringContaining('text')],
    ['internal', 'It went wrong.'],
    'b',
  ]);
  expect(results[1].reason).toBeInstanceOf(HandfastError);
});

it("carries an error's fields", async () => {
  await expect(say('many')).rejects.toMatchObject({ fields: { limit: 2, count: 3 } });
});

it("carries values and batches beyond NATS's limit of 1 MB, both ways", async () => {
  const fitting = ['€', '"', '\0', '\ud800'].flatMap((unit) =>
    [10_000, 30_000, 65_000].flatMap((length) => Array(6).fill(unit.repeat(length))),
  );
  const texts = ['small', '😀é'.repeat(600_000), ...fitting];
  const replies = await Promise.all(texts.map((text) => say(text)));
  expect(replies.map((reply, index) => reply === texts[index])).not.toContain(false);
});

it('holds a service to the contracts that name it', async () => {
  const [named, other] = await Promise.all(
    ['ingress', 'ledger'].map((name) =>
      Bus.connect(connectionOptions(inject('natsUrl'), name), name),
    ),
  );
  onTestFinished(() => Promise.all([named.close(), other.close()]));

  expect(await named.call(echo, { text: 'hello' })).toEqual({ text: 'hello' });
  await expect(other.call(echo, { text: 'hello' })).rejects.toThrow('does not name ledger');
});

it('names the service when nothing listens', async () => {
  const error = await say('hello', { ...echo, subject: 'absent.v1.echo' }).catch((why) => why);
  expect(error).toMatchObject({
    code: 'unavailable',
    message: 'The absent service is not answering.',
  });
  // NATS says so at once, and the call does not wait for its timeout.
  expect(error.cause.message).toMatch(/no (responders|subscribers)/i);
});

it("gives up on a handler that outlasts the contract's time", async () => {
  const call = say('hold for ever', { ...echo, timeoutMs: 1_500 });
  const error = await call.catch((reason) => reason);
  expect(error.code).toBe('unavailable');
  expect(error.cause.message).toMatch(/within 1500 ms|Timeout/);
  held.get('hold for ever')();
});

it('fails a call whose answer was lost, though the end of its batch arrives', async () => {
  const lossy = { ...echo, subject: 'lossy.v1.echo' };
  const answers = [{ index: 1, parcel: { value: { text: 'second' } } }];
  bus.connection.subscribe(lossy.subject, {
    max: 1,
    callback: (_, request) => void request.respond(JSON.stringify({ answers, isLast: true })),
  });
  const [first, second] = await Promise.allSettled([say('first', lossy), say('second', lossy)]);
  expect([first.reason.code, second.value]).toEqual(['unavailable', 'second']);
});

it('outlives messages that are not batches', async () => {
  for (const text of ['', 'nonsense', 'null', '[]', '[7]', '["{"]']) {
    bus.connection.publish(echo.subject, text, { reply: 'parrot.ignored' });
  }
  expect(await say('still here')).toBe('still here');
});

it('leaves out a replica that hangs, although NATS still offers it requests', async () => {
  const hung = crypto.randomUUID();
  const ignored = [];
  const callback = (_, request) => void ignored.push(request);
  const subscriptions = [
    bus.connection.subscribe(echo.subject, { queue: 'q', callback }),
    bus.connection.subscribe(subjectAt(echo.subject, hung), { callback }),
  ];
  onTestFinished(() => subscriptions.forEach((subscription) => subscription.unsubscribe()));
  async function sayMany() {
    for (let count = 0; count < 20; count += 1) await say('hello', { ...echo, timeoutMs: 500 });
    return true;
  }

  bus.notify(presenceSubjectOf('parrot'), `${hung} serving`);
  await expect.poll(sayMany).toBe(true);
  expect(ignored).not.toHaveLength(0);
});

it('loses no call to a replica that has gone, or to an announcement that names none', async () => {
  for (const id of [crypto.randomUUID(), 'two words']) {
    bus.notify(presenceSubjectOf('parrot'), `${id} serving`);
  }
  await bus.connection.flush();
  for (const text of ['a', 'b', 'c']) expect(await say(text)).toBe(text);
});

it('tells listeners of a notice', async () => {
  const heard = new Promise((resolve) => bus.onNotice('parrot.v1.news', resolve));
  bus.notify('parrot.v1.news', 'hello');
  expect(await heard).toBe('hello');
});

it('is unavailable while NATS is away, and works again when it is back', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'handfast-bus-'));
  let nats = await startNats(folder);
  const ownApp = await serve(nats.url);
  const ownBus = await Bus.connect(connectionOptions(nats.url, 'test'));
  onTestFinished(async () => {
    await Promise.all([ownApp.close(), ownBus.close()]);
    await nats.stop();
    await rm(folder, { recursive: true });
  });
  const call = () => ownBus.call({ ...echo, timeoutMs: 500 }, { text: 'hello' });

  await nats.stop();
  await expect(call()).rejects.toMatchObject({ code: 'unavailable' });
  nats = await startNats(folder, { port: Number(new URL(nats.url).port) });
  await expect.poll(call).toEqual({ text: 'hello' });
});

it('says that its inbox is refused, and hears again once the permissions allow it', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'handfast-bus-'));
  const [config, port] = [join(folder, 'nats.conf'), await freePort()];
  const deny = (subject) => {
    const users = [{ user: 'u', password: 'p', permissions: { subscribe: { deny: [subject] } } }];
    return writeFile(config, JSON.stringify({ host: '127.0.0.1', port, authorization: { users } }));
  };
  await deny('_INBOX.test.>');
  const nats = spawn(await findNats(cacheDirectory()), ['-c', config], { stdio: 'ignore' });
  onTestFinished(async () => {
    nats.kill();
    await rm(folder, { recursive: true });
  });
  const url = `nats://u:p@127.0.0.1:${port}`;
  const ownBus = await vi.waitFor(() => Bus.connect(connectionOptions(url, 'test')), 20_000);
  const ownApp = await serve(url);
  onTestFinished(() => Promise.all([ownApp.close(), ownBus.close()]));
  const call = () => ownBus.call(echo, { text: 'hello' });

  expect((await call().catch((error) => error)).cause.message).toMatch(/Permissions Violation/);
  await deny('unused');
  nats.kill('SIGHUP');
  await expect.poll(call).toEqual({ text: 'hello' });
});
