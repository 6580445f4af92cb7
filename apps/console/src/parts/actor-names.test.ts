import { expect, it } from 'vitest';
import { actorNameOf } from './actor-names.ts';

const [KEY, LINK] = ['key_0123456789abcdef', 'link:ses_fedcba9876543210'];

it.each([
  ['admin', 'the admin token', 'the admin token'],
  [KEY, 'API key 012345', 'API key 012345 (admin)'],
  [LINK, 'sign-in link fedcba', 'sign-in link fedcba (owner finance)'],
  ['oidc:u17', 'oidc:u17', 'oidc:u17 (On call)'],
  ['did:web:example.com', 'did:web:example.com', 'did:web:example.com'],
])('names %s, with and without its key or session', (actor, bare, full) => {
  const keys = [{ id: KEY, label: 'admin', role: 'agent' as const }];
  const sessions = [
    { actor: LINK, name: 'owner finance' },
    { actor: 'oidc:u17', name: 'On call' },
  ];
  expect([actorNameOf(actor), actorNameOf(actor, { keys, sessions })]).toEqual([bare, full]);
});
