import { expect, it } from 'vitest';
import { userOf } from './user.ts';

it.each([
  ['groups', { groups: ['a', 'b'] }, ['a', 'b']],
  ['groups', { groups: 'Finance team' }, ['Finance team']],
  ['groups', {}, []],
  ['constructor', {}, []],
  ['realm_access.roles', { realm_access: { roles: ['a'] } }, ['a']],
  ['https://corp.test/groups', { 'https://corp.test/groups': ['a'] }, ['a']],
  ['groups', { groups: [{ name: 'a' }] }, 'groups_unreadable'],
  ['groups', { _claim_names: { groups: 'src1' } }, 'groups_unreadable'],
  ['groups', { hasgroups: true }, 'groups_unreadable'],
  ['roles', { _claim_names: { groups: 'src1' }, roles: ['a'] }, ['a']],
])('reads the claim %s of %j as %j', (groupsClaim, claims, expected) => {
  const user = userOf({ by: { terms: { groupsClaim } }, claims } as any);
  expect(user.check === 'valid' ? user.groups : user.check).toEqual(expected);
});
