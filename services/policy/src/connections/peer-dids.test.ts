import { Did } from '@handfast/arp';
import { expect, it } from 'vitest';
import { partiesAt, peerUrlOf, standInDidOf } from './peer-dids.ts';

const didAt = (url) => standInDidOf(peerUrlOf(url));

it('gives one party for every spelling of an address, and another for another agent', () => {
  const spellings = [
    'https://fx.example/rates',
    'HTTPS://FX.example:443/rates/',
    'https://fx.example/rates/.well-known/agent-card.json#top',
    'https://fx.example/rates/.well-known/agent.json',
  ];
  const others = ['https://fx.example/Rates', 'https://fx.example/rates?a=1', 'http://[::1]:9/'];
  expect(new Set(spellings.map(didAt)).size).toBe(1);
  expect(new Set([...spellings, ...others].map((url) => Did.parse(didAt(url)))).size).toBe(4);
});

it.each([
  ['http://127.0.0.1:8080/id/ada/.well-known/agent-card.json', 'did:web:127.0.0.1%3A8080:id:ada'],
  ['https://ada.agent/', 'did:web:ada.agent'],
  ['https://ada.agent.mirror.example/.well-known/agent-card.json', 'did:web:ada.agent'],
])('takes %s for %s', (url, did) => {
  expect(partiesAt(peerUrlOf(url), '.agent.mirror.example')).toContain(did);
});
