import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Pairing } from '../support/admin.ts';
import { type Gateway, startGateway } from '../support/gateway.ts';
import { listen } from '../support/listener.ts';
import { all, CALLERS } from './callers.ts';
import { comparable, held, SCENARIOS } from './scenarios.ts';
import { type ScriptedAgent, startScriptedAgent } from './scripted-agent.ts';

let gateway: Gateway;
let agent: ScriptedAgent;
let pairing: Pairing;
let receiver: Awaited<ReturnType<typeof listen>>;

beforeAll(async () => {
  [gateway, agent, receiver] = await Promise.all([
    startGateway(),
    startScriptedAgent(),
    listen((_, response) => response.end()),
  ]);
  pairing = await gateway.pair(agent.url);
});
afterAll(() => Promise.all([gateway.stop(), agent.stop(), receiver.stop()]));

describe.each(Object.entries(CALLERS))('the official client of %s', (client, callerOf) => {
  it.concurrent.for(SCENARIOS)(
    'gets the same through the gateway for %s',
    async ([, run, shown, exceptions]) => {
      const [direct, governed] = await Promise.all(
        [agent, pairing].map(async (target) => run(await callerOf(target), agent, receiver.url)),
      );
      expect(comparable(governed)).toEqual(comparable(direct));
      expect(JSON.stringify(governed)).toMatch(exceptions?.[client] ?? shown);
    },
  );
});

it('gives every client the same end to a task that outlives the gateway', async () => {
  const callers = await Promise.all(
    Object.values(CALLERS).flatMap((callerOf) => [callerOf(agent), callerOf(pairing)]),
  );
  const tasks = await Promise.all(callers.map(held));

  await gateway.restart();

  const ends = await Promise.all(
    callers.map(async (caller, index) => {
      const { id, text } = tasks[index];
      const events = caller.subscribe(id);
      await events.next();
      agent.release(text);
      await all(events);
      expect(agent.timesReceived(text)).toBe(1);
      return comparable(await caller.get(id, 10));
    }),
  );
  expect(ends.filter((_, index) => index % 2)).toEqual(ends.filter((_, index) => !(index % 2)));
  for (const end of ends) expect(JSON.stringify(end)).toMatch(/completed.*before.*after/is);
});
