import { expect, it } from 'vitest';
import { parseGroupRoles, personOf, standingOf, whyNoRole } from './people.ts';

it('reads the roles of groups however they are typed', () => {
  const clean = parseGroupRoles('Site Admins=admin,billing=owner:billing');
  expect(clean).toEqual([
    { group: 'Site Admins', role: 'admin' },
    { group: 'billing', role: 'owner', owner: 'billing' },
  ]);
  expect(parseGroupRoles(' Site Admins = Admin \r\n\r\n billing=owner : Billing, ')).toEqual(clean);
});

it.each(['a', '=admin', 'a=root', 'a=owner', 'a=admin:b', 'a=owner:b c', 'a=admin, b', ','])(
  'refuses the mapping %j',
  (text) => expect(parseGroupRoles(text)).toBeUndefined(),
);

it('gives a person the roles of all their groups, and no others', () => {
  const mapping = parseGroupRoles('a=owner:one, b=owner:two, b=approver, c=admin');
  expect(standingOf(['a', 'b', 'C', 'cc', 7], mapping)).toEqual({
    roles: ['owner', 'approver'],
    owners: ['one', 'two'],
  });
  expect(standingOf('c', mapping).roles).toEqual(['admin']);
  expect(standingOf(undefined, mapping).roles).toEqual([]);
});

it('records and shows a person under an email address only if it is verified', () => {
  const claims = { sub: '1', email: 'owner@example.com' };
  expect(personOf(claims, 'sub')).toEqual({ actor: 'oidc:1', name: '1' });
  expect(personOf({ ...claims, email_verified: true }, 'sub').name).toBe('owner@example.com');
  expect(() => personOf(claims, 'email')).toThrow('not verified');
  expect(personOf({ ...claims, email_verified: true }, 'email').actor).toBe(
    'oidc:owner@example.com',
  );
  expect(() => personOf({ sub: 'a\nb' }, 'sub')).toThrow('unusable');
});

it('reads a group that is named by an LDAP DN, in quotes', () => {
  const text = `"CN=Site Admins,OU=Groups,DC=corp" = admin,\r\n'cn=admin,dc=corp'=owner:billing, o'clock=auditor`;
  expect(parseGroupRoles(text)).toEqual([
    { group: 'CN=Site Admins,OU=Groups,DC=corp', role: 'admin' },
    { group: 'cn=admin,dc=corp', role: 'owner', owner: 'billing' },
    { group: "o'clock", role: 'auditor' },
  ]);
  expect(parseGroupRoles('cn=admin,dc=corp=auditor,dc=x')).toBeUndefined();
});

it.each([
  [{ _claim_names: { groups: 'src1' }, _claim_sources: { src1: {} } }, 'too many'],
  [{ hasgroups: true }, 'too many'],
  [{ hd: 'example.com' }, 'sent no claim groups'],
  [{ groups: ['other'] }, 'HANDFAST_OIDC_ROLES'],
])('says why the claims %j give no role', (claims, reason) => {
  expect(whyNoRole(claims, 'groups', 'oidc:1')).toContain(reason);
});
