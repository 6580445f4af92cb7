import { specify } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { channelDecider } from './channel.ts';

const given = specify(channelDecider);
const set = (changes = {}, owners?: string[]): any => ({
  type: 'set',
  settings: {
    name: 'ops',
    format: 'slack',
    owner: 'finance',
    events: [],
    fingerprint: 'a',
    ...changes,
  },
  content: { origin: 'https://hook.test', sealedTarget: 'sealed' },
  owners,
});
const remove = (owners?: string[]) => ({ type: 'remove', name: 'ops', owners }) as const;

it('is set again only if something differs', () => {
  given(set()).when(set()).givesNothing();
  given(set())
    .when(set({ fingerprint: 'b' }))
    .gives('ChannelSet');
  given(set(), remove()).when(set()).gives('ChannelSet');
  given(set(), remove()).when(remove()).refuses('channel_not_found');
});

it("lets an owner neither take another's, nor hear of more than their own", () => {
  given(set())
    .when(set({ owner: 'sales' }, ['sales']))
    .refuses('not_permitted');
  given(set())
    .when(remove(['sales']))
    .refuses('not_permitted');
  given(set())
    .when(set({ owner: null }, ['finance']))
    .refuses('not_permitted');
  given(set())
    .when(remove(['finance']))
    .gives('ChannelRemoved');
});

it('marks a URL that only an owner has given', () => {
  const marksOf = (...commands) => {
    let state: any = null;
    return commands.map((command) => {
      for (const event of channelDecider.decide(state, command))
        state = channelDecider.evolve(state, event as any);
      return state.content.byOwner ?? false;
    });
  };
  const byOwner = (changes = {}) => set(changes, ['finance']);
  const fewer = { events: ['card.changed'] };
  expect(marksOf(byOwner(), byOwner(fewer), set(fewer))).toEqual([true, true, false]);
  const change = { type: 'change', name: 'ops', audience: { owner: null, ...fewer } };
  expect(marksOf(byOwner(), change)).toEqual([true, true]);
  expect(marksOf(set(), byOwner(fewer), byOwner({ fingerprint: 'b' }))).toEqual([
    false,
    false,
    true,
  ]);
});

it('keeps what a change leaves out', () => {
  const change = (audience: object): any => ({ type: 'change', name: 'ops', audience });
  given(set({ events: ['card.changed'] }))
    .when(change({ owner: undefined, events: ['card.changed'] }))
    .givesNothing();
  given(set({ events: ['card.changed'] }))
    .when(change({ owner: 'finance', events: undefined }))
    .givesNothing();
});

it('is changed by an owner only within their own, and is not replaced by a new one', () => {
  const change = (owner: string | null, owners?: string[]): any => ({
    type: 'change',
    name: 'ops',
    audience: { owner, events: [] },
    owners,
  });
  given(set()).when(change('finance')).givesNothing();
  given(set()).when(change('sales')).gives('ChannelSet');
  given(set())
    .when(change(null, ['finance']))
    .refuses('not_permitted');
  given(set())
    .when(change('sales', ['sales']))
    .refuses('not_permitted');
  given(set(), remove()).when(change(null)).refuses('channel_not_found');
  given(set())
    .when({ ...set(), isNew: true })
    .refuses('invalid_request');
});
