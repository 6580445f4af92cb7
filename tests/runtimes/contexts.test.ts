import { randomUUID } from 'node:crypto';
import { validate as isUuid } from 'uuid';
import { afterAll, beforeAll, describe, it } from 'vitest';
import { eventually } from '../support/eventually.ts';
import { messageOf, rpc, stateOf, type Target, textOf } from '../support/rpc.ts';
import { type SharedGateway, sharedGateway } from '../support/shared-gateway.ts';
import { chunk, type Exchange, message, startRoughAgent, status, task } from './rough-agent.ts';
import { NOW, reaches, sendStreaming } from './support.ts';

let gateway: SharedGateway;
const servers: { stop(): Promise<void> }[] = [];

beforeAll(async () => {
  gateway = await sharedGateway();
});
afterAll(() => Promise.all(servers.map((server) => server.stop())));

async function scene(script: (exchange: Exchange) => unknown, streaming = false) {
  const agent = await startRoughAgent(script, streaming);
  servers.push(agent);
  return { agent, pairing: await gateway.pair(agent.url) };
}

/** Knows only the ids that it issued, and answers with all that it has heard in the context. */
function remembering(form: (text: string, contextId: string) => object, onUnknown = 'refuse') {
  const heard = new Map<string, string[]>();
  return ({ params, text, answer, refuse }: Exchange) => {
    let { contextId } = params.message;
    if (contextId && !heard.has(contextId) && onUnknown === 'refuse')
      return refuse({ code: -32602, message: 'Unknown context.' });
    if (!heard.has(contextId)) heard.set((contextId = `session-${heard.size + 1}`), []);
    heard.get(contextId)!.push(text);
    answer(form(heard.get(contextId)!.join(' '), contextId));
  };
}

const inTask = (text: string, contextId: string) =>
  task('completed', text, { id: randomUUID(), contextId });
const inMessage = (text: string, contextId: string) => message(text, { contextId });

async function say(target: Target, text: string, contextId?: string, configuration?: object) {
  const params = { message: messageOf(text, { contextId }), configuration };
  return (await rpc(target, 'SendMessage', params)).result.task;
}

describe.concurrent("an agent's own context id", () => {
  it.for([
    ['a task', inTask],
    ['a message', inMessage],
  ] as const)('is learnt from %s, and kept from the caller', async ([, form], { expect }) => {
    const { agent, pairing } = await scene(remembering(form));
    const { contextId } = await say(pairing, 'one');
    await say(pairing, 'elsewhere');
    const second = await say(pairing, 'two', contextId);

    expect([textOf(second), second.contextId]).toEqual(['one two', contextId]);
    expect(agent.contextIds()).toEqual([undefined, undefined, 'session-1']);
    expect(JSON.stringify(second)).not.toContain('session-1');
  });

  it('is learnt from a stream that opens with no task', async ({ expect }) => {
    const ids = { contextId: 'issued' };
    const { agent, pairing } = await scene(
      ({ end }) => end(chunk('Hi', ids), status('completed', ids)),
      true,
    );
    const events = await (await sendStreaming(pairing, 'one')).text();
    await say(pairing, 'two', /"contextId":"([^"]+)"/.exec(events)![1]);
    expect(agent.contextIds()).toEqual([undefined, 'issued']);
  });

  it("stands in for the caller's own, where the agent would start afresh", async ({ expect }) => {
    const { agent, pairing } = await scene(remembering(inTask, 'replace'));
    await say(pairing, 'one', 'mine');
    const second = await say(pairing, 'two', 'mine');
    expect([textOf(second), second.contextId]).toEqual(['one two', 'mine']);
    expect(agent.contextIds()).toEqual(['mine', 'session-1']);
  });

  it('is waited for by a message that overtakes the first answer', async ({ expect }) => {
    const { agent, pairing } = await scene((exchange) => {
      if (exchange.text === 'two') exchange.answer(inTask('Second', 'late'));
    });
    const { contextId } = await say(pairing, 'one', undefined, NOW);
    const second = await say(pairing, 'two', contextId, NOW);
    await eventually(
      async () => (await gateway.api(`/v1/runtimes/${pairing.callee}`)).running,
    ).toBe(2);

    await eventually(agent.sends).toHaveLength(1);
    agent.sends()[0]!.answer(inTask('First', 'late'));
    await reaches(pairing, second.id, 'COMPLETED');
    expect(agent.contextIds()).toEqual([undefined, 'late']);
  });

  it('is not made up for an agent that issues none', async ({ expect }) => {
    const { agent, pairing } = await scene(({ answer }) => answer(message('Hi')));
    const { contextId } = await say(pairing, 'one');
    expect(stateOf(await say(pairing, 'two', contextId))).toBe('COMPLETED');
    expect(agent.contextIds()).toEqual([undefined, undefined]);
  });

  it('outlasts the erasure of its tasks', async ({ expect }) => {
    const { pairing } = await scene(remembering(inTask));
    const { id, contextId } = await say(pairing, 'one');
    await gateway.json('audit', 'erase', '--task', id, '--yes');
    expect((await rpc(pairing, 'GetTask', { id })).error.code).toBe(-32001);
    expect(textOf(await say(pairing, 'two', contextId))).toBe('one two');
  });
});

describe.concurrent('another connection', () => {
  it("gets into a conversation by neither the gateway's id nor the agent's", async ({ expect }) => {
    const { pairing } = await scene(remembering(inTask, 'replace'));
    const other = await gateway.connect(pairing.callee);
    const { contextId } = await say(pairing, 'secret');

    expect(textOf(await say(other, 'a', contextId))).toBe('a');
    expect(textOf(await say(other, 'b', 'session-1'))).toBe('b');
    expect(textOf(await say(other, 'c', contextId))).toBe('a c');
    expect(textOf(await say(pairing, 'mine', contextId))).toBe('secret mine');
  });

  it('gains nothing by claiming an id before the agent issues it', async ({ expect }) => {
    const { pairing } = await scene(remembering(inTask));
    const other = await gateway.connect(pairing.callee);
    await say(other, 'early', 'session-1');
    const { contextId } = await say(pairing, 'secret');

    expect(textOf(await say(other, 'again', 'session-1'))).toContain('Unknown context.');
    expect(textOf(await say(pairing, 'mine', contextId))).toBe('secret mine');
  });

  it('gets into no conversation by spelling its UUID another way', async ({ expect }) => {
    const issued = randomUUID();
    const { agent, pairing } = await scene(({ params, answer }) =>
      answer(inTask('Hi', params.message.contextId ?? issued.toUpperCase())),
    );
    const other = await gateway.connect(pairing.callee);
    await say(pairing, 'secret');
    const spellings = [issued, issued.replaceAll('-', ''), `{${issued}}`, `urn:uuid:${issued}`];
    for (const spelling of spellings) await say(other, 'hello', spelling);

    expect(agent.contextIds().filter(isUuid)).toHaveLength(4);
    expect(agent.contextIds().join().toLowerCase()).not.toContain(issued.slice(0, 8));
  });

  it('that uses the same UUID has one of its own at the agent', async ({ expect }) => {
    const { agent, pairing } = await scene(({ params, answer }) =>
      answer(inTask('Hi', params.message.contextId)),
    );
    const [other, shared] = [await gateway.connect(pairing.callee), randomUUID()];
    for (const target of [pairing, other, other]) await say(target, 'hello', shared);

    const [first, second, third] = agent.contextIds();
    expect([first, isUuid(second), third]).toEqual([shared, true, second]);
    expect(second).not.toBe(shared);
  });
});
