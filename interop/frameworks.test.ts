import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { uniqueName } from '../tests/support/admin.ts';
import { type Gateway, startGateway } from '../tests/support/gateway.ts';
import { type Agent, startAgent } from './agent.ts';
import { type Caller, directCaller, GATEWAY_CALLERS } from './callers.ts';
import { FRAMEWORKS } from './frameworks.ts';
import { polled, sent, streamed, type Turn, withReplyInBothPlaces } from './turns.ts';

const INTRODUCTION = [{ text: 'I am Zoë.' }];
const WHO = [{ text: 'Who am I?' }];
const BOOKING = [{ text: 'Book a table.' }];

const GREETED = { state: 'completed', text: 'Good to meet you, Zoë.' };
const KNOWN = { state: 'completed', text: 'You are Zoë.' };
const UNKNOWN = { state: 'completed', text: 'You have not told me.' };
const BOOKED = { state: 'completed', text: 'Booked a table for 4.' };

let gateway: Gateway;

beforeAll(async () => {
  gateway = await startGateway();
  return () => gateway.stop();
});

describe.for(FRAMEWORKS)('$name', (framework) => {
  const { pieces, neverWaits, hidesErrors, booking } = framework;
  const name = uniqueName('agent');
  let agent: Agent;
  let direct: Caller;

  beforeAll(async () => {
    agent = await startAgent(framework);
    direct = await directCaller(agent.card);
    await gateway.json('agent', 'add', name, ...agent.options);
  });
  afterAll(() => agent?.running.stop());

  describe.for(['1.0', '0.3'] as const)('gives a client of %s the same', (version) => {
    const connect = async () => GATEWAY_CALLERS[version](await gateway.connect(name));
    let through: Caller;

    beforeAll(async () => {
      through = await connect();
    });

    /** The gateway waits for the task even where the agent does not. */
    const send: typeof sent = (caller, said) =>
      (neverWaits && caller === direct ? polled : sent)(caller, said);

    /** Holds a conversation both ways. Gives its content, which must not differ. */
    async function bothWays(converse: (caller: Caller) => Promise<Turn[]>) {
      const contentOf = async (caller: Caller) =>
        (await converse(caller)).map(({ content }) => content);
      const content = await contentOf(direct);
      expect(await contentOf(through)).toEqual(content.map(withReplyInBothPlaces));
      return content;
    }

    const ways = [
      { way: 'sent', take: send, seen: {} },
      { way: 'polled', take: polled, seen: {} },
      ...(pieces ? [{ way: 'streamed', take: streamed, seen: { pieces } }] : []),
    ];

    describe.for(ways)('$way', ({ take, seen }) => {
      it('reply', async () => {
        const content = await bothWays(async (caller) => [
          await take(caller, { parts: INTRODUCTION }),
        ]);
        expect(content).toMatchObject([GREETED]);
      });

      it('conversation, which a new one does not share', async () => {
        const content = await bothWays(async (caller) => {
          const { contextId } = await take(caller, { parts: INTRODUCTION });
          return [
            await take(caller, { parts: WHO, contextId }),
            await take(caller, { parts: WHO }),
          ];
        });
        expect(content).toMatchObject([{ ...KNOWN, ...seen }, UNKNOWN]);
      });

      if (!booking) return;
      it('question, and result of its answer', async () => {
        const content = await bothWays(async (caller) => {
          const asked = await take(caller, { parts: BOOKING });
          const { taskId, contextId } = asked;
          const booked = await take(caller, { parts: [booking.answer], taskId, contextId });
          // FastA2A itself answers under a new task id.
          expect(booked).toMatchObject(caller === through ? { taskId, contextId } : { contextId });
          return [asked, booked];
        });
        expect(content).toMatchObject([
          { state: 'input-required', message: booking.question },
          BOOKED,
        ]);
      });
    });

    // Not polled: Strands leaves a task working for ever if it fails while nobody waits.
    it.for(ways.filter(({ take }) => take !== polled))('failure, $way', async ({ take }) => {
      const said = { parts: [{ text: 'Fail.' }] };
      const text = expect.stringMatching(hidesErrors ? /^$/ : /The model is down\./);
      // Some frameworks answer with an error, of which the gateway makes a failed task.
      const straight = await take(direct, said).then(
        ({ content }) => content,
        (error) => ({ state: 'failed', text: error.message }),
      );
      expect(straight).toMatchObject({ state: 'failed', text });
      expect((await take(through, said)).content).toMatchObject({ state: 'failed', text });
    });

    it('conversation under an id that the caller chose', async () => {
      const content = await bothWays(async (caller) => {
        const contextId = randomUUID();
        await send(caller, { parts: INTRODUCTION, contextId });
        return [await send(caller, { parts: WHO, contextId })];
      });
      expect(content).toMatchObject([KNOWN]);
    });

    it('conversation, which another connection cannot join', async () => {
      const { contextId } = await sent(through, { parts: INTRODUCTION });
      const stranger = await sent(await connect(), { parts: WHO, contextId });
      const owner = await sent(through, { parts: WHO, contextId });
      expect([stranger.content, owner.content]).toMatchObject([UNKNOWN, KNOWN]);
    });
  });

  it('has tried to connect to nothing', () => {
    expect(agent.running.log).not.toContain('tried to connect');
  });
});
