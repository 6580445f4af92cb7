import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from './support/eventually.ts';
import { type Gateway, startGateway } from './support/gateway.ts';
import { startLoad } from './support/load.ts';
import { getTask, send, stateOf, textOf } from './support/rpc.ts';
import { type SdkAgent, startSdkAgent } from './support/sdk-agent.ts';

let gateway: Gateway;
let agent: SdkAgent;

beforeAll(async () => {
  [gateway, agent] = await Promise.all([startGateway({ optimised: true }), startSdkAgent()]);
});
afterAll(() => Promise.all([gateway.stop(), agent.stop()]));

it('loses nothing acknowledged and repeats nothing when it is killed under load', async () => {
  const pairing = await gateway.pair(agent.url);
  const long = await send(pairing, 'hold through the crash', { returnImmediately: true });
  await eventually(async () => stateOf(await getTask(pairing, long.id))).toBe('WORKING');
  const load = startLoad(pairing, 32);
  await eventually(() => load.answered.length).toBeGreaterThan(300);

  await gateway.process.end('SIGKILL');
  await load.stop();
  await gateway.restart();
  agent.release('hold through the crash');

  const kept = await Promise.all(load.answered.map(({ task }) => getTask(pairing, task.id)));
  expect(kept.map(textOf)).toEqual(load.answered.map(({ text }) => `echo: ${text}`));
  await eventually(async () => stateOf(await getTask(pairing, long.id))).toBe('COMPLETED');

  const decisions = await gateway.records({ connection: pairing.connectionId, kind: 'decision' });
  const tasksOf = () => Promise.all(decisions.map(({ data }) => getTask(pairing, data.taskId)));
  const isOpen = (task: any) => ['SUBMITTED', 'WORKING'].includes(stateOf(task));
  await eventually(async () => (await tasksOf()).filter(isOpen), { interval: 500 }).toEqual([]);

  const recorded = (await tasksOf()).flatMap((task) => task?.history[0].parts[0].text ?? []);
  expect(recorded).toEqual(expect.arrayContaining(agent.texts()));
  expect(new Set(agent.texts()).size).toBe(agent.texts().length);
});

it('answers the calls in hand when it is asked to stop', async () => {
  const pairing = await gateway.pair(agent.url);
  const sending = send(pairing, 'hold through the shutdown');
  await eventually(() => agent.isHolding('hold through the shutdown')).toBe(true);

  const ended = gateway.process.end('SIGTERM');
  await eventually(() =>
    fetch(`${gateway.adminUrl}/healthz`).then(
      ({ ok }) => ok,
      () => false,
    ),
  ).toBe(false);
  agent.release('hold through the shutdown');

  expect(stateOf(await sending)).toBe('COMPLETED');
  expect(await ended).toMatchObject({ status: 0 });
});
