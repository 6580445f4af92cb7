import { expect, it } from 'vitest';
import { labelsOf, reachOf, runtimeOf } from './settings.ts';

it('reads labels however they are typed', () => {
  expect(labelsOf(' tier = front\r\n\r\nzone: eu, west\ncanary\nurl=a=b:c')).toEqual({
    tier: 'front',
    zone: 'eu, west',
    canary: '',
    url: 'a=b:c',
  });
});

it('keeps a secret whose field is empty, and removes one that is switched off', () => {
  const kept = reachOf({ authentication: 'secret', hasCa: 'on', hasCert: 'on' });
  expect([kept.credential, kept.ca, kept.cert]).toEqual([undefined, undefined, undefined]);
  expect(reachOf({ authentication: 'none' })).toMatchObject({
    credential: null,
    ca: null,
    cert: null,
  });
});

it('takes spaces or commas between scopes and headers', () => {
  expect(reachOf({ oauthScopes: 'a b,c', forwardHeaders: 'X-A,  X-B' })).toMatchObject({
    oauthScopes: ['a', 'b', 'c'],
    forwardHeaders: ['X-A', 'X-B'],
  });
});

it('says nothing of reaching a runtime that has no address', () => {
  expect([runtimeOf({ kind: 'worker' }), runtimeOf({ kind: 'none' })]).toEqual([
    { worker: true },
    {},
  ]);
});
