import { canonicalJson } from '@handfast/json';
import { signingWith } from '@handfast/signing';
import { readVector, vectorsMissing } from '@handfast/testing/vectors';
import { describe, expect, it } from 'vitest';
import * as arp from '../index.ts';

const { keys, did_documents: documents, now } = readVector('arp/identities.json', {});
const tokens = readVector('arp/tokens.json', { cases: [], bearer_parsing: [] });
const pairing = readVector('arp/pairing.json', {
  verify_proposal: [],
  verify_amendment: [],
  countersign_refusals: [],
});
const catalog = readVector('arp/scope-catalog.json');
const unsafe = (name) =>
  readVector('arp/upstream-weaknesses.json').cases.find((entry) => entry.name === name);
const options = { now: new Date(now), resolveDid: async (did) => documents[did] };

async function signedBy({ did, seed_hex: seed }, proposal) {
  const text = arp.signedTextOf(arp.termsOf(proposal));
  return arp.withSignature(proposal, did, await signingWith(Buffer.from(seed, 'hex'))(text));
}

describe.skipIf(vectorsMissing)("ARP's token vectors", () => {
  it.each(tokens.cases)('$name', async ({ token, expected }) => {
    expect((await arp.verifyConnectionToken(token, options)).ok).toBe(expected.ok);
  });

  it.each(tokens.cases.filter(({ expected }) => expected.ok))(
    'the bytes of: $name',
    ({ token, expected }) => {
      expect(arp.signedTextOf(token)).toBe(expected.signed_text);
      expect(arp.encodeBearer(token)).toBe(expected.bearer);
      expect(arp.signedTextOf(arp.decodeBearer(expected.bearer))).toBe(expected.signed_text);
    },
  );

  it.each(tokens.bearer_parsing)('bearer: $name', ({ authorization, expected }) => {
    const token = arp.decodeBearer(arp.bearerOf(authorization) ?? '');
    expect(token?.connection_id ?? null).toBe(expected.connection_id);
  });

  // The reference ARP accepts these, since it never asks who owns the subject.
  it.each([
    'a stranger alone signs a token naming agent_a as subject',
    'issuer is not the owner of the subject',
    'that token borrows the id of a stored connection with agent_b',
  ])('refuses: %s', async (name) => {
    expect((await arp.verifyConnectionToken(unsafe(name).token, options)).reason).toMatch(
      /does not own/,
    );
  });

  it('keeps `replaces` in a token, because it is signed', async () => {
    const { proposal } = pairing.verify_proposal.find(({ name }) => name === 'replaces is signed');
    const verdicts = [
      arp.encodeBearer(arp.tokenOf(proposal)),
      unsafe('the same token with replaces put back').token,
      unsafe('token projected from a proposal with replaces').token,
    ].map(async (token) => (await arp.verifyConnectionToken(token, options)).ok);
    expect(await Promise.all(verdicts)).toEqual([true, true, false]);
  });
});

describe.skipIf(vectorsMissing)("ARP's pairing vectors", () => {
  it('drafts, signs and countersigns to the same bytes', async () => {
    const { proposal_before: before, expected } = pairing.one_way;
    const draft = { ...before, scopes: before.scope_selections, obligations: [] };
    const drafted = arp.draftProposal(draft, catalog);
    expect(arp.signedTextOf(arp.termsOf(drafted))).toBe(expected.signed_text);
    expect(await signedBy(keys.owner_a, drafted)).toEqual(before);
    expect(await arp.checkBeforeCountersigning(before, catalog, options)).toEqual({ ok: true });
    const after = await signedBy(keys.owner_b, before);
    expect(after).toEqual(expected.proposal_after);
    expect(JSON.stringify(arp.tokenOf(after))).toBe(JSON.stringify(expected.token));
  });

  it('writes and reads invitations', () => {
    const { proposal_before: before, expected } = pairing.one_way;
    const { invitation_url_fragment: fragment, invitation_url_query: query } = expected;
    expect(arp.invitationOf(before, new URL(fragment).origin)).toBe(fragment);
    expect([fragment, query].map(arp.readInvitation)).toEqual([before, before]);
  });

  it('keeps a grant in the other direction out of the token', () => {
    const { expected } = pairing.bidirectional;
    const proposal = arp.Proposal.parse(expected.proposal_after);
    const { sig: _, ...amendment } = proposal.audience_amendment;
    expect(canonicalJson(amendment)).toBe(expected.amendment_signed_text);
    expect(arp.tokenOf(proposal)).toEqual(expected.token);
  });

  it.for<any>(pairing.verify_proposal)('proposal: $name', async (vector, { skip }) => {
    const { name, proposal, expected } = vector;
    skip(name === 'kid names no key', 'Unsupported: an acceptance is checked as its token.');
    const { token } = arp.readAcceptance(arp.invitationOf(proposal, 'https://gateway.test'));
    expect((await arp.verifyConnectionToken(token, options)).ok).toBe(expected.ok);
  });

  it.each(pairing.verify_amendment)('amendment: $name', async ({ amendment, signer, expected }) => {
    const parsed = arp.Amendment.parse(amendment);
    expect((await arp.verifyAmendment(parsed, signer, options.resolveDid)).ok).toBe(expected.ok);
  });

  it.each(pairing.countersign_refusals)('will not countersign: $name', async ({ proposal }) => {
    expect((await arp.checkBeforeCountersigning(proposal, catalog, options)).ok).toBe(false);
  });

  // The reference ARP countersigns these: it compares the policies and checks nothing else.
  it.each([
    ['forced obligations left out of a proposal', /which a scope forces/],
    ['issuer signature is bad', /does not verify/],
  ])('will not countersign: %s', async (name, reason) => {
    const verdict = await arp.checkBeforeCountersigning(unsafe(name).proposal, catalog, options);
    expect(verdict.reason).toMatch(reason);
  });
});
