import { BUILT_IN_CATALOG, type Obligation } from '@handfast/arp';
import { expect, it } from 'vitest';
import type { Connection } from '../connections/connection.ts';
import { isWelcome, renewedGrant } from './renewal.ts';

const own = { type: 'require_principal_confirmation', params: {} };
const forced = { type: 'notify_principal', params: {} };

it.each<[string, Obligation[], Obligation[], Obligation[]]>([
  ['forces what it did', [forced, own], [forced], [own]],
  ['has begun to force one', [own], [forced], [own]],
  ['has stopped forcing one', [forced, own], [], [forced, own]],
  ['forces one that the owner gave too', [forced, own, forced], [forced], [own, forced]],
])("keeps the owner's obligations if the scope %s", (_, signed, forcedToday, kept) => {
  const scope = { ...BUILT_IN_CATALOG.scopes[0]!, obligations_forced: forcedToday };
  const old = {
    terms: { audience: 'did:web:caller.example', obligations: signed },
    scopes: [{ id: scope.id, params: {} }],
  } as Connection;
  const catalog = { ...BUILT_IN_CATALOG, scopes: [scope] };
  expect(renewedGrant(old, { scopes: [], obligations: [] }, catalog).obligations).toEqual(kept);
});

const vouched = { trusted: 'did:key:two', seen: 'did:key:two' };

it.each<[string, object, object, boolean, boolean]>([
  ['the same terms', {}, {}, false, true],
  ['no word from the owner', { renewal: null }, {}, true, false],
  ['a suspension', { status: 'suspended' }, {}, true, false],
  ['another obligation', {}, { obligations: [own] }, true, false],
  ['other rules', {}, { cedar_policies: ['forbid'] }, true, false],
  ['another issuer', {}, { issuer: 'did:key:other' }, true, false],
  ['a vouched key', { renewal: null, rekeyed: vouched }, { issuer: 'did:key:two' }, true, true],
  [
    'a vouched key and more time',
    { renewal: null, rekeyed: vouched },
    { issuer: 'did:key:two', expires: '2031-01-01T00:00:00Z' },
    true,
    false,
  ],
  ['the key that it replaced', { rekeyed: vouched }, {}, true, false],
  ['an alarm', { rekeyed: { ...vouched, trusted: 'did:key:one' } }, {}, true, false],
  ['a new key of our own', { renewal: null, countersigner: 'did:key:earlier' }, {}, true, true],
  ['an earlier expiry', {}, { expires: '2030-01-02T00:00:00Z' }, true, false],
  ['twice the lifetime', {}, { expires: '2030-03-04T00:00:00Z' }, true, true],
  ['more than twice the lifetime', {}, { expires: '2030-03-05T00:00:00Z' }, true, false],
  ['a copied bearer that would stop', { isCopied: true }, {}, false, false],
  ['a copied bearer that is spared', { isCopied: true }, {}, true, true],
])('with %s, a renewal is welcome or not', (_, state, changes, sparesBearer, expected) => {
  const parties = { issuer: 'did:key:one', subject: 'did:web:a', audience: 'did:web:b' };
  const rules = { purpose: 'Calls', cedar_policies: ['permit'], obligations: [] };
  const terms: any = { ...parties, ...rules, expires: '2030-02-01T00:00:00Z' };
  const signed = { kind: 'remote', partner: parties.subject, countersigner: 'did:key:ours' };
  const old = {
    ...signed,
    terms,
    status: 'active',
    createdAt: '2030-01-01T00:00:00Z',
    renewal: { renew: 'auto' },
    ...state,
  } as Connection;
  const now = new Date('2030-01-01');
  expect(
    isWelcome(old, { ...terms, ...changes }, { sparesBearer, ownKey: 'did:key:ours', now }),
  ).toBe(expected);
});
