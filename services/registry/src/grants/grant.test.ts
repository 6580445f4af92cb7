import type { GrantStatus } from '@handfast/arpa';
import { specify, TIME } from '@handfast/testing/deciders';
import { expect, it } from 'vitest';
import { grantDecider } from './grant.ts';

const given = specify(grantDecider);
const root = {
  record_id: 'root',
  issuer: 'ada',
  subject: { principal: 'ada', agent: 'buyer' },
  action_classes: ['order', 'quote'],
  issued_at: TIME,
  effective_from: TIME,
  effective_until: null,
  delegation_mode: 'delegable_once',
};
const child = {
  ...root,
  record_id: 'child',
  subject: { principal: 'ada', agent: 'helper' },
  action_classes: ['quote'],
  delegation_mode: 'non_delegable',
  derives_from: 'root',
};
const issue = (terms: object, ...above: object[]): any => ({
  type: 'Issue',
  grant: { terms },
  above,
});
const parent = (status = 'active', terms: object = root) => ({ terms, status });
const move = (to: GrantStatus) => ({ type: 'Move', to }) as const;

it('is issued once, and is active', () => {
  const issued = given()
    .when(issue(root))
    .gives({ type: 'GrantIssued', data: { terms: root, path: ['root'] } });
  expect(issued.state?.status).toBe('active');
  issued.when(issue(root)).givesNothing();
});

it.each([
  { effective_from: '2029-01-01T00:00:00.000Z', effective_until: TIME },
  { effective_from: '2031-01-01T00:00:00.000Z', effective_until: '2031-01-01T00:00:00.000Z' },
])('cannot end before it is usable: %o', (period) => {
  given()
    .when(issue({ ...root, ...period }))
    .refuses('invalid_request', 'before it could be used');
});

it('records the path by which it derives', () => {
  given()
    .when(issue(child, parent()))
    .gives({ data: { path: ['root', 'child'] } });
});

it.each(['suspended', 'revoked'])('cannot derive from a grant that is %s', (status) => {
  given()
    .when(issue(child, parent(status)))
    .refuses('delegation_exceeds_scope', `root is ${status}`);
});

it('may only narrow a parent that allows delegation', () => {
  given()
    .when(issue({ ...child, action_classes: ['pay'] }, parent()))
    .refuses('delegation_exceeds_scope', 'downstream_action_expansion');
  given()
    .when(issue(child, parent('active', { ...root, delegation_mode: 'non_delegable' })))
    .refuses('delegation_exceeds_scope', 'delegation_not_permitted');
});

it.each([
  ['active', 'suspended'],
  ['active', 'revoked'],
  ['suspended', 'active'],
  ['suspended', 'revoked'],
] as const)('moves from %s to %s, once', (from, to) => {
  given(issue(root), move(from))
    .when(move(to))
    .gives({ type: 'GrantStatusChanged', data: { id: 'root', agentId: 'buyer', to } })
    .when(move(to))
    .givesNothing();
});

it.each(['active', 'suspended'] as const)('cannot become %s if revoked, or never issued', (to) => {
  given(issue(root), move('revoked'))
    .when(move(to))
    .refuses('transition_invalid', 'Issue a new one');
  given().when(move(to)).refuses('record_not_found');
});
