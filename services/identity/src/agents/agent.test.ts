import { specify, TIME } from '@handfast/testing/deciders';
import { describe, expect, it } from 'vitest';
import { type Agent, agentDecider, cardAfter, type Command } from './agent.ts';

const HOUR_MS = 3_600_000;
const did = 'did:web:gateway.example:id:ada';

/** As the service does it, but a card names the keys that would sign it. */
const given = specify<Agent, Command & { now?: Date }>({
  ...agentDecider,
  decide(agent, command) {
    const dated = { name: 'ada', now: new Date(TIME), ...command };
    const { content, keys } = cardAfter(agent, dated);
    const card = JSON.stringify({
      ...content,
      version: keys.map(({ publicKey }) => publicKey).join(),
    });
    return agentDecider.decide(agent, { ...dated, card });
  },
});

const contentOf = (description: string): any => ({
  name: 'ada',
  description,
  supportedInterfaces: [],
  capabilities: {},
  skills: [],
});
const hookAt = (url: string): any => ({
  runtime: {
    kind: 'webhook',
    url,
    sealedCallbackKey: 'sealed',
    idempotent: false,
    enforcesActions: false,
    obligations: [],
  },
});
const keyOf = (publicKey: string) => ({ publicKey, sealedSeed: 'sealed' });
const [content, upstream] = [contentOf('Bills'), hookAt('http://internal.test')];
const owner = { name: 'finance', did: 'did:key:z0' };

const add: Command = {
  type: 'Add',
  did,
  owner,
  key: keyOf('z1'),
  cardUrl: 'card',
  content,
  upstream,
};
const refresh = (more = {}): Command => ({ type: 'Refresh', content, upstream, ...more });
const rotate = (key: string, overlapMs = HOUR_MS): Command => ({
  type: 'Rotate',
  key: keyOf(key),
  overlapMs,
});
const sign = (representation?: string): Command => ({ type: 'Sign', representation });
const after = (ms: number) => new Date(Date.parse(TIME) + ms).toISOString();

const added = given(add);

it('is added once', () => {
  const { state } = given()
    .when(add)
    .gives({
      type: 'AgentAdded',
      data: { name: 'ada', did, owner, publicKey: 'z1', runtime: { kind: 'webhook' } },
    });
  expect(state).toMatchObject({
    upstream,
    keys: [{ ...keyOf('z1'), signsFrom: TIME, retiresAt: null }],
  });
  added.when({ ...add, key: keyOf('z2') }).givesNothing();
});

it.each([add, refresh({ upstream: hookAt('http://internal.test/new') }), rotate('z2')])(
  'keeps addresses and sealed keys out of the data of $type',
  (command) => {
    const dated = { ...command, name: 'ada', now: new Date(TIME), card: '{}' };
    const events = agentDecider.decide(command === add ? null : added.state, dated);
    expect(JSON.stringify(events)).toMatch(/internal|sealed/);
    expect(JSON.stringify(events.map(({ data }) => data))).not.toMatch(/internal|sealed/);
  },
);

it.each([refresh(), rotate('z2'), sign()])(
  'refuses $type for an agent that is not hosted',
  (command) => {
    given().when(command).refuses('agent_not_found', 'ada');
  },
);

describe('a refresh', () => {
  it('records nothing if nothing has changed', () => {
    added.when(refresh()).givesNothing();
  });

  it('gives each card a second of its own, however fast they follow', () => {
    const { state } = added
      .and(refresh({ content: contentOf('Refunds') }))
      .when(refresh())
      .gives('AgentRefreshed');
    expect(state?.cardModified).toBe(added.state!.cardModified + 2);
  });

  it('of the runtime alone leaves the date of the card', () => {
    const { state } = added.when(refresh({ upstream: null })).gives({ data: { runtime: null } });
    expect(state).toMatchObject({ upstream: null, cardModified: added.state?.cardModified });
  });
});

describe('a rotation', () => {
  it('publishes the new key before it signs, and has both sign the card', () => {
    const schedule = { signsFrom: after(300_000), retiresAt: after(HOUR_MS) };
    const { state } = added
      .when(rotate('z2'))
      .gives(
        { type: 'AgentKeyRotated', data: { kid: `${did}#key-2`, ...schedule } },
        'AgentRefreshed',
      );
    expect(state?.keys).toMatchObject([
      { ...keyOf('z2'), retiresAt: null },
      { retiresAt: schedule.retiresAt },
    ]);
    expect(JSON.parse(state!.card).version).toBe('z2,z1');
  });

  it("can shorten an earlier key's life, and never lengthens it", () => {
    const endOfFirst = (overlapMs: number) =>
      added.and(rotate('z2'), rotate('z3', overlapMs)).state?.keys.at(-1)?.retiresAt;
    expect([endOfFirst(0), endOfFirst(2 * HOUR_MS)]).toEqual([TIME, after(HOUR_MS)]);
  });

  it('never brings a key back', () => {
    added.and(rotate('z2', 0)).when(rotate('z1')).refuses('invalid_request', 'had that key before');
  });

  it('lets at most four keys overlap', () => {
    const four = added.and(rotate('z2'), rotate('z3'), rotate('z4'));
    four.when(rotate('z5')).refuses('limit_exceeded', 'At most 4');
    four.when(rotate('z5', 0)).gives('AgentKeyRotated', 'AgentRefreshed');
    four
      .when({ ...rotate('z5'), now: new Date(after(HOUR_MS)) })
      .gives('AgentKeyRotated', 'AgentRefreshed');
  });
});

it("records a holder's signatures only if they are news", () => {
  const signed = added.and(sign());
  signed.when(sign()).givesNothing();
  expect(signed.when(sign('jwt')).gives('RepresentationSigned').state?.representation).toBe('jwt');
  const card = '{"signatures":[]}';
  expect(
    agentDecider.decide(signed.state, { ...sign(), name: 'ada', now: new Date(TIME), card }),
  ).toMatchObject([{ type: 'AgentRefreshed', data: { card } }]);
});
