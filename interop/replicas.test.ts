// What docs/guides/frameworks.md says of several replicas. FastA2A must always be polled.
import { request as forward } from 'node:http';
import { beforeAll, expect, it } from 'vitest';
import { startGateway } from '../tests/support/gateway.ts';
import { listen } from '../tests/support/listener.ts';
import { messageOf, post, requestOf, stateOf, type Target, textOf } from '../tests/support/rpc.ts';
import { startAgent } from './agent.ts';
import { FRAMEWORKS } from './frameworks.ts';

const FASTA2A = FRAMEWORKS.find(({ name }) => name === 'FastA2A')!;

let pairing: Target;

beforeAll(async () => {
  const [gateway, ...replicas] = await Promise.all([
    startGateway(),
    startAgent(FASTA2A),
    startAgent(FASTA2A),
  ]);
  let requests = 0;
  // A session names its replica. Requests without one take turns.
  const balancer = await listen((request, response) => {
    const { method, url, headers } = request;
    const { card } = replicas[Number(headers['x-session-id'] ?? requests++) % 2]!;
    request.pipe(
      forward(new URL(url!, card.url), { method, headers }, (answer) => {
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers));
      }),
    );
  });
  const route = ['--upstream', balancer.url, '--endpoint', balancer.url];
  await gateway.json('agent', 'add', 'host', ...route, '--forward-header', 'X-Session-Id');
  pairing = await gateway.connect('host');
  return async () => {
    await gateway.stop();
    await Promise.all([balancer.stop(), ...replicas.map(({ running }) => running.stop())]);
  };
});

async function say(text: string, { session, ...ids }: Record<string, string> = {}) {
  const headers = { 'a2a-version': '1.0', ...(session && { 'x-session-id': session }) };
  const message = messageOf(text, ids);
  return (await post(pairing, requestOf('SendMessage', { message }), headers)).result.task;
}

it('loses a task whose poll reaches another replica', async () => {
  const task = await say('I am Zoë.');
  expect([stateOf(task), task.metadata.reason]).toEqual(['FAILED', 'outcome_unknown']);
});

it('keeps a conversation on the replica that its session header names', async () => {
  const { contextId } = await say('I am Zoë.', { session: '1' });
  const who = async (session: string) => textOf(await say('Who am I?', { session, contextId }));
  expect(await who('1')).toBe('You are Zoë.');
  expect(await who('0')).toBe('You have not told me.');
});
