import { ForwardHeader } from '@handfast/contracts';
import { expect, it } from 'vitest';
import { formerAddresses, openReach, reachOf, sealReach, withCredentialHeader } from './reach.ts';

const client = { oauthTokenUrl: 'https://login.test/token', oauthClientId: 'id', credential: 's' };
const withOAuth = reachOf({ ...client, oauthScopes: ['b a', 'a'] });

it("keeps what is left out, and never takes a client's secret for the agent's", () => {
  expect(reachOf({}, withOAuth)).toEqual({
    oauth: { tokenUrl: client.oauthTokenUrl, clientId: 'id', scopes: ['a', 'b'], secret: 's' },
  });
  expect(reachOf({ credential: null }, withOAuth)).toEqual({});
  expect(reachOf({ oauthTokenUrl: null, credential: 'k' }, withOAuth)).toEqual({
    credential: { secret: 'k' },
  });
});

it.each([
  [{ oauthTokenUrl: 'https://login.test/other' }, withOAuth, 'Give its credential again'],
  [{ oauthTokenUrl: null }, withOAuth, 'Give its credential again'],
  [{ ...client, credential: undefined }, reachOf({ credential: 's' }), 'Give its credential again'],
  [{ ...client, credential: undefined }, {}, "needs the client's secret"],
  [{ ...client, oauthClientId: undefined }, {}, "needs the client's id"],
  [{ ...client, oauthTokenUrl: undefined }, {}, 'needs a token URL'],
  [{ ...client, oauthTokenUrl: 'login.test' }, {}, 'must start with http'],
  [{ ...client, credentialHeader: 'x-key' }, {}, 'no credential header'],
  [{ ca: 'not PEM' }, {}, 'holds no certificate'],
])('refuses %j', (options, before, words) => {
  expect(() => reachOf(options, before)).toThrow(words);
});

it('seals each secret, and opens it again', async () => {
  const reach = { ...withOAuth, tls: { cert: 'c', key: 'k' }, forwardHeaders: ['x-a'] };
  const sealed = await sealReach('id', reach, (id, text) => btoa(`${id}:${text}`));
  expect(JSON.stringify(sealed)).not.toMatch(/"[sk]"/);
  const open = (id, text) => atob(text).replace(`${id}:`, '');
  expect(await openReach('id', sealed, open)).toEqual(reach);
});

const NEVER = `Authorization Proxy-Authorization Cookie DPoP X-API-Key x_api_key apikey
  X-Amz-Security-Token X-Goog-IAP-JWT-Assertion Connection TE Content-Length Host
  Handfast-Statement Handfast-User A2A-Version X-Forwarded-For a:b`;

it.each(NEVER.split(/\s+/))('never passes %s on', (name) => {
  expect(ForwardHeader.safeParse(name).success).toBe(false);
});

it.each([' X-Session-Id ', 'Idempotency-Key', 'Accept-Language', 'X-Author'])(
  'passes %s on',
  (name) => {
    expect(ForwardHeader.parse(name)).toBe(name.trim().toLowerCase());
  },
);

it('never passes on the header that a card wants its key in', () => {
  const reach = reachOf({ credential: 's', forwardHeaders: ['x-desk'] });
  expect(() => withCredentialHeader(reach, 'x-desk')).toThrow('never passed on');
});

it('remembers the newest addresses that an agent has left', () => {
  const left = Array.from({ length: 20 }, (_, n) => ({ url: `${n}` }));
  expect(formerAddresses(left, '0')).toEqual(left.slice(1, 17));
});
