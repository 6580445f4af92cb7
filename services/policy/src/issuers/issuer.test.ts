import { fits, readJwks } from '@handfast/contracts';
import { specify } from '@handfast/testing/deciders';
import { describe, expect, it } from 'vitest';
import { identityDecider } from './identity.ts';
import { issuerDecider } from './issuer.ts';

const set = (change: object = {}) => ({ type: 'set', name: 'corp', ...change }) as const;
const add = set({ issuer: 'https://corp.test', audience: 'handfast' });
const remove = { type: 'remove', name: 'corp' } as const;
const jwks = { keys: [{ kty: 'OKP' }] };
const issuer = specify(issuerDecider);

describe('an issuer', () => {
  it('needs an audience, and a way to its keys', () => {
    const none = issuer();
    none.when(set({ issuer: 'https://corp.test' })).refuses('invalid_request', 'audience');
    none.when({ ...add, issuer: 'spiffe://corp' }).refuses('invalid_request', 'cannot be fetched');
    none.when({ ...add, jwks, jwksUrl: 'https://corp.test' }).refuses('invalid_request', 'both');
  });

  it('does not replace one that its writer has not read', () => {
    const setAt = issuer(add).state?.setAt;
    issuer()
      .when({ ...add, ifSetAt: null })
      .gives('IssuerSet');
    issuer(add)
      .when({ ...add, ifSetAt: null })
      .refuses('issuer_changed', 'already an issuer named');
    issuer(add, remove)
      .when({ ...add, ifSetAt: setAt })
      .refuses('issuer_changed', 'or removed');
  });

  it('keeps what a change leaves out, and records no repeat', () => {
    const owners = { support: ['support:*'] };
    const changed = issuer(add, set({ jwks }), set({ owners }));
    expect(changed.state).toMatchObject({
      terms: { audience: 'handfast', owners },
      source: { jwks },
    });
    changed.when(add).givesNothing();
    expect(changed.and(set({ jwksUrl: 'https://corp.test/keys' })).state?.source.jwks).toBeNull();
  });

  it('keeps its bearer only while its keys stay on the same host', () => {
    const bearerAfter = (jwksUrl: string) =>
      issuer(add, set({ sealedBearer: 'sealed' }), set({ jwksUrl })).state?.source.sealedBearer;
    expect(bearerAfter('https://corp.test/keys')).toBe('sealed');
    expect(bearerAfter('https://other.test/keys')).toBeNull();
  });

  it('never turns from workloads to users', () => {
    issuer(add)
      .when(set({ for: 'users' }))
      .refuses('invalid_request', 'is for workloads');
  });

  it('starts afresh after a removal', () => {
    issuer().when(remove).refuses('issuer_not_found');
    issuer(add, remove).when(remove).givesNothing();
    const { state } = issuer(add, set({ owners: { support: ['*'] } }), remove, add);
    expect([state?.generation, state?.terms.owners]).toEqual([2, {}]);
  });
});

describe('an identity', () => {
  const of = issuer(add, set({ owners: { support: ['support:*'] } })).state!;
  const map = (agent: string, asOwner?: string, subject = 'support:desk') =>
    ({ type: 'add', of, subject, agent, agentName: agent, asOwner }) as const;
  const unmap = (agent: string) =>
    ({ type: 'remove', of, subject: 'support:desk', agent }) as const;
  const given = specify(identityDecider);

  it("is an owner's to map only within its patterns, and any is an admin's", () => {
    given().when(map('desk', 'support')).gives('IdentityAdded');
    given()
      .when(map('desk', 'support', 'finance:desk'))
      .refuses('not_permitted', 'only support:*');
    for (const owner of ['finance', 'constructor'])
      given().when(map('desk', owner)).refuses('not_permitted', 'no subjects');
    given()
      .when(map('desk', undefined, 'finance:desk'))
      .gives('IdentityAdded');
  });

  it('stands for one agent at a time, which only an admin is told', () => {
    const mapped = given(map('desk'));
    mapped.when(map('desk')).givesNothing();
    mapped.when(map('thief')).refuses('identity_taken', 'stands for desk');
    mapped.when(map('thief', 'support')).refuses('identity_taken', 'stands for another agent');
    mapped.when(unmap('thief')).refuses('identity_not_found');
    mapped.and(unmap('desk')).when(map('next')).gives('IdentityAdded');
  });

  it('that an owner mapped goes when the issuer no longer gives it', () => {
    const review = (owners: object) =>
      ({ ...unmap('desk'), type: 'review', of: issuer(add, set({ owners })).state! }) as const;
    const own = given(map('desk', 'support'));
    own.when(review({ support: ['support:desk'] })).givesNothing();
    own.when(review({ finance: ['support:*'] })).gives('IdentityRemoved');
    own.and(unmap('desk')).when(review({})).givesNothing();
    given(map('desk')).when(review({})).givesNothing();
  });

  it("is never a user's", () => {
    const staff = issuer({ ...add, for: 'users' }).state!;
    given()
      .when({ ...map('desk'), of: staff })
      .refuses('invalid_request', 'is for users');
  });

  it.each([
    ['ns:a:desk', 'ns:a:*', true],
    ['ns:ab:desk', 'ns:a:*', false],
    ['x:ns:a:desk', 'ns:a:*', false],
    ['ns:a:desk', 'ns:*:desk', true],
    ['ns:desk', 'ns:*:desk', false],
    ['ns:a:b:desk', '*:a:*:desk', true],
    ['nsXa', 'ns.a', false],
    ['ns:a:desk', 'ns:a', false],
  ])('takes %s against %s as %s', (subject, pattern, expected) => {
    expect(fits(subject, pattern)).toBe(expected);
  });
});

describe('a key set', () => {
  it('is read as people save it, and from a SPIFFE bundle', () => {
    const keys = [
      { kid: 'a' },
      { kid: 'b', use: 'jwt-svid' },
      { use: 'x509-svid' },
      { use: 'enc' },
    ];
    const text = `\uFEFF${JSON.stringify({ keys, spiffe_sequence: 1 }, null, 2)}\n`;
    expect(readJwks(text.replaceAll('\n', '\r\n'))).toEqual({
      keys: ['a', 'b'].map((kid) => ({ kid, use: 'sig' })),
    });
  });

  it.each([
    ['-----BEGIN PUBLIC KEY-----', 'is not a JWKS'],
    ['{"keys": []}', 'holds no key'],
    ['{"keys": [{"kty": "EC", "d": "x"}]}', 'private or shared'],
    ['{"keys": [{"kty": "oct", "k": "x"}]}', 'private or shared'],
  ])('is refused as %s', (text, why) => {
    expect(() => readJwks(text)).toThrow(why);
  });
});
