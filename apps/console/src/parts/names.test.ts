import { expect, it } from 'vitest';
import { shortNameOf } from './names.ts';

it.each([
  ['did:web:gw.test%3A8080:id:billing', 'billing'],
  ['did:web:gw.test:id:billing', 'billing@gw.test'],
  ['did:web:gw.test%3A8080.other.test:id:billing', 'billing@gw.test:8080.other.test'],
  ['did:web:gw.test%3A8080:id:billing:more', 'did:web:gw.test%3A8080:id:billing:more'],
  ['did:web:billing', 'did:web:billing'],
  ['did:a2a:rates.test%3A8443:cd674512ee615366a51feabf', 'peer cd6745 at rates.test:8443'],
  ['did:web:ada.agent', 'ada.agent'],
])('gives a bare name only to an agent hosted here: %s', (did, name) => {
  expect(shortNameOf(did, ['https://new.test', 'http://gw.test:8080'])).toBe(name);
});
