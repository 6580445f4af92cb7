import { encodeJson } from '@handfast/json';
import { publicKeyOf, signingWith } from '@handfast/signing';
import { describe, expect, it } from 'vitest';
import * as arp from '../index.ts';

const now = new Date('2030-01-01T00:00:00Z');
const EXPIRES = '2030-06-01T00:00:00Z';
const [ADA, BOB] = ['did:web:ada.agent', 'did:web:bob.agent'];
const catalog = arp.BUILT_IN_CATALOG;

function ownerOf(byte) {
  const seed = Buffer.alloc(32, byte);
  const publicKey = arp.toMultibase(publicKeyOf(seed));
  return { did: `did:key:${publicKey}`, publicKey, sign: signingWith(seed) };
}
const [adasOwner, bobsOwner, stranger] = [1, 2, 3].map(ownerOf);

function optionsWith(owners = { [ADA]: adasOwner, [BOB]: bobsOwner }) {
  const { publicKey } = ownerOf(9);
  const resolveDid = async (did) =>
    owners[did] &&
    arp.didDocumentOf({
      did,
      principal: owners[did].did,
      keys: [{ kid: arp.keyIdOf(did), publicKey }],
      baseUrl: 'https://a.test/',
    });
  return { now, resolveDid };
}
const options = optionsWith();

const draft = (changes = {}) =>
  arp.draftProposal(
    {
      proposal_id: arp.mintId('prop'),
      connection_id: arp.mintId('conn'),
      issuer: adasOwner.did,
      subject: ADA,
      audience: BOB,
      purpose: 'Réservations ✈',
      created_at: now.toISOString(),
      expires_at: EXPIRES,
      scopes: [{ id: arp.CONVERSE_SCOPE, params: {} }],
      ...changes,
    },
    catalog,
  );

async function signed(proposal, ...owners) {
  const text = arp.signedTextOf(arp.termsOf(proposal));
  for (const { did, sign } of owners) proposal = arp.withSignature(proposal, did, await sign(text));
  return proposal;
}

const token = arp.tokenOf(await signed(draft(), adasOwner, bobsOwner));
const verify = (candidate, given = options) => arp.verifyConnectionToken(candidate, given);
const refusal = (words) => ({ ok: false, reason: expect.stringContaining(words) });

describe('a Connection Token', () => {
  it('survives the trip through an Authorization header', async () => {
    const bearer = arp.bearerOf(` bearer  ${arp.encodeBearer(token)} `);
    expect(arp.decodeBearer(bearer)).toEqual(token);
    expect(await verify(bearer)).toEqual({ ok: true });
  });

  it.each(
    Object.entries({
      connection_id: 'conn_other',
      audience: ADA,
      purpose: 'Anything',
      cedar_policies: ['permit (principal, action, resource);'],
      obligations: [{ type: 'notify_principal', params: {} }],
      scope_catalog_version: 'v2',
      expires: '2030-06-01T00:00:00.000Z',
      replaces: 'conn_other',
    }),
  )('is refused once its %s is edited', async (name, value) => {
    expect(await verify({ ...token, [name]: value })).toEqual(refusal('does not verify'));
  });

  it.each([
    ['the issuer', [bobsOwner, stranger], adasOwner],
    ["the audience's owner", [adasOwner, stranger], bobsOwner],
  ])('is refused when a stranger signs in place of %s', async (_, signers, absent) => {
    expect(await verify(arp.tokenOf(await signed(draft(), ...signers)))).toEqual(
      refusal(`${absent.did} has not signed`),
    );
    const impostor = { did: absent.did, sign: stranger.sign };
    expect(await verify(arp.tokenOf(await signed(draft(), ...signers, impostor)))).toEqual(
      refusal(`${absent.did} does not verify`),
    );
  });

  it('is refused when its issuer does not own its subject', async () => {
    const forged = await signed(draft({ issuer: stranger.did }), stranger, bobsOwner);
    expect(await verify(arp.tokenOf(forged))).toEqual(refusal('does not own'));
  });

  it('is refused when a signature is spelt with padding', async () => {
    const sigs = { ...token.sigs, [bobsOwner.did]: `${token.sigs[bobsOwner.did]}==` };
    expect(await verify({ ...token, sigs })).toEqual(refusal('does not verify'));
  });

  it("is refused when the resolver answers with another DID's document", async () => {
    const resolveDid = () => options.resolveDid(ADA);
    expect(await verify(token, { now, resolveDid })).toEqual(refusal(`${BOB} cannot be resolved`));
  });

  it('needs one signature when both agents have one owner', async () => {
    const own = arp.encodeBearer(arp.tokenOf(await signed(draft(), adasOwner)));
    const shared = optionsWith({ [ADA]: adasOwner, [BOB]: adasOwner });
    expect(await verify(own, shared)).toEqual({ ok: true });
    expect(await verify(own)).toEqual(refusal('has not signed'));
  });

  it('expires at the very millisecond', async () => {
    const at = (offset) => ({ ...options, now: new Date(Date.parse(EXPIRES) + offset) });
    expect(await verify(token, at(-1))).toEqual({ ok: true });
    expect(await verify(token, at(0))).toEqual(refusal('expired'));
  });

  const withParam = (json) =>
    JSON.stringify(token).replace('[]', `[{"type":"x","params":{"a":${json}}}]`);
  it.each([
    ['nothing', undefined],
    ['other text', 'not a token'],
    ['a cut bearer', arp.encodeBearer(token).slice(0, -9)],
    ['a lone surrogate', JSON.stringify({ ...token, purpose: '\ud800' })],
    ['a NUL character', JSON.stringify({ ...token, cedar_policies: ['\0'] })],
    ['a number past the largest', withParam('1e999')],
    ['endless nesting', withParam('['.repeat(7_000) + ']'.repeat(7_000))],
  ])('is not made of %s', async (_, candidate) => {
    expect(await verify(candidate)).toEqual(refusal('not a Connection Token'));
  });
});

describe('countersigning', () => {
  const check = (proposal, scopes = catalog) =>
    arp.checkBeforeCountersigning(proposal, scopes, options);

  it("accepts the scopes' policies followed by the owner's own", async () => {
    const ownCedar = 'forbid (principal, action, resource) when { context.call.size > 9 };';
    const proposal = await signed(draft({ ownCedar }), adasOwner);
    expect(proposal.cedar_policies).toEqual([expect.stringContaining(BOB), ownCedar]);
    expect(await check(proposal)).toEqual({ ok: true });
  });

  it('refuses a policy that no scope accounts for', async () => {
    const proposal = draft();
    proposal.cedar_policies.push('permit (principal, action, resource);');
    expect(await check(await signed(proposal, adasOwner))).toEqual(
      refusal('not those of the scopes'),
    );
  });

  it('refuses a proposal that was edited after it was signed', async () => {
    const edited = { ...(await signed(draft(), adasOwner)), purpose: 'Anything' };
    expect(await check(edited)).toEqual(refusal('does not verify'));
  });

  it('refuses a proposal that leaves out a forced obligation', async () => {
    const forced = [{ type: 'notify_principal', params: {} }];
    const strict = { ...catalog, scopes: [{ ...catalog.scopes[0], obligations_forced: forced }] };
    expect(await check(await signed(draft(), adasOwner), strict)).toEqual(
      refusal('notify_principal'),
    );
  });
});

describe('an invitation', async () => {
  const proposal = await signed(draft(), adasOwner);
  const url = arp.invitationOf(proposal, 'https://gateway.test');

  it.each([
    ['as written', url],
    ['as its payload alone', url.split('#')[1]],
    ['with its payload in the query', url.replace('#', '?invitation=')],
    ['wrapped by mail', `<${url.replace(/.{72}/g, '$&\r\n')}>`],
    ['from a file with a byte-order mark', `\uFEFF"${url}"\r\n\r\n`],
  ])('is read %s', (_, text) => {
    expect(arp.readInvitation(text)).toEqual(proposal);
  });

  it.each([
    [url.slice(0, -40), 'part of it is missing'],
    ['', 'not an invitation'],
    [encodeJson({ ...proposal, subject: 'ada' }), "invitation's subject"],
    [encodeJson({ ...proposal, purpose: '\ud800' }), "invitation's purpose"],
  ])('says what is wrong with a broken one (%#)', (text, words) => {
    expect(() => arp.readInvitation(text)).toThrow(words);
  });
});
