import { specify } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { peerDecider } from './peer-records.ts';

const given = specify(peerDecider);
const pair = { agent: 'did:web:ada.example', peer: 'did:web:peer.example' };
const add = (origin: string): any => ({ ...pair, record: { format: 1, url: origin, origin } });
const [here, there] = [add('https://here.example'), add('https://there.example')];

it('keeps the address out of the data, where erasure could not reach it', () => {
  expect(peerDecider.decide(null, here)).toEqual([
    { type: 'PeerAdded', data: pair, content: here.record },
  ]);
});

it('replaces the record when the peer is added again', () => {
  expect(given(here).when(there).gives('PeerAdded').state).toEqual(there.record);
});

it('knows no peer whose record was erased, until it is added again', () => {
  const erased = given(here).erased();
  expect(erased.state).toBeNull();
  expect(erased.and(there).state).toEqual(there.record);
});
