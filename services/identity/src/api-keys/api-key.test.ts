import { specify, TIME } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { apiKeyDecider } from './api-key.ts';

const given = specify(apiKeyDecider);
const id = 'key_1';
const scope = { role: 'admin', agent: null, owner: null, tenant: null };
const create = (more = {}): any => ({
  type: 'create',
  id,
  scope: { ...scope, ...more },
  digest: 'digest',
});
const revoke = { type: 'revoke', id } as const;

it('keeps the digest out of the data', () => {
  expect(apiKeyDecider.decide(null, create())).toEqual([
    { type: 'ApiKeyCreated', data: { id, ...scope }, content: 'digest' },
  ]);
  expect(given(create()).state).toEqual({
    id,
    ...scope,
    digest: 'digest',
    status: 'active',
    createdAt: TIME,
  });
});

it.each([
  ['owner', 'owner'],
  ['agent', 'agent'],
  ['worker', 'agent'],
])('gives the role %s an %s, which an admin has not', (role, member) => {
  given()
    .when(create({ role, [member]: 'ada' }))
    .gives('ApiKeyCreated');
  given().when(create({ role })).refuses('invalid_request', `needs an ${member}`);
  given()
    .when(create({ [member]: 'ada' }))
    .refuses('invalid_request', `takes no ${member}`);
});

it('is revoked once, and only if it exists', () => {
  given().when(revoke).refuses('api_key_not_found', id);
  const revoked = given(create()).when(revoke).gives({ type: 'ApiKeyRevoked', data: { id } });
  expect(revoked.state?.status).toBe('revoked');
  revoked.when(revoke).givesNothing();
});
