import { expect, it } from 'vitest';
import { historyOf } from './connections.ts';

const draft: any = { purpose: 'p', cedar_policies: [], scope_selections: [], obligations: [] };
const connection = (connectionId: string, createdAt: string, more = {}): any => ({
  connectionId,
  createdAt,
  line: 'first',
  expires: '2030-04-01',
  status: 'active',
  countersigner: 'did:a',
  purpose: 'p',
  policies: [],
  scopes: [],
  obligations: [],
  suspendedBy: [],
  reason: null,
  ...more,
});

it('dates terms from before a rotation, but not from before a renewal', () => {
  const first = connection('first', '2030-01-01', { status: 'revoked' });
  const issuedAt = (more: object) =>
    historyOf([connection('next', '2030-02-01', { replaces: 'first', ...more }), first], draft).map(
      (one) => one.issuedAt,
    );
  expect(issuedAt({})).toEqual([Date.parse('2030-01-01')]);
  expect(issuedAt({ expires: '2030-05-01' })).toEqual([Date.parse('2030-02-01')]);
});
