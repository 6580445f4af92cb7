import { specify, TIME } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { apiKeyDecider, viewOf } from './api-key.ts';

const given = specify(apiKeyDecider);
const id = 'key_1';
const scope = { role: 'admin', agent: null, owner: null, tenant: null };
const create = (more = {}): any => ({
  type: 'create',
  id,
  scope: { ...scope, ...more },
  digest: 'digest',
  now: Date.parse(TIME),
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

it('expires at its time, which must be to come', () => {
  given()
    .when(create({ expiresAt: TIME }))
    .refuses('invalid_request', 'in the past');
  const end = Date.parse('2999-01-01T00:00:00Z');
  const key = given(create({ expiresAt: '2999-01-01T02:00:00+02:00' })).state!;
  expect([end - 1, end].map((now) => viewOf(key, now).status)).toEqual(['active', 'expired']);
});

it("is revoked by an owner only if it is one of their agents'", () => {
  const byOwner = { ...revoke, among: ['did:a'] };
  given(create({ role: 'agent', agent: 'did:a' }))
    .when(byOwner)
    .gives('ApiKeyRevoked');
  given(create({ role: 'agent', agent: 'did:b' }))
    .when(byOwner)
    .refuses('not_permitted');
  given(create()).when(byOwner).refuses('not_permitted');
});
