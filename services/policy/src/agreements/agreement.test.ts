import { AgreementTerms } from '@handfast/contracts';
import { specify } from '@handfast/testing/deciders';
import { describe, expect, it } from 'vitest';
import { agreementDecider } from './agreement.ts';

const given = specify(agreementDecider);
const name = 'support-asks-finance';
const between = { agents: { owner: 'finance' }, peers: { owner: 'support' } };
const set = (more: object = {}, owners?: string[]) =>
  ({ type: 'set', name, owners, terms: AgreementTerms.parse({ ...between, ...more }) }) as const;
const remove = (owners?: string[]) => ({ type: 'remove', name, owners }) as const;

describe('an agreement', () => {
  it('has a new version only when its terms change, or it returns', () => {
    const first = given().when(set()).gives('AgreementSet');
    first.when(set({ agents: { owner: ' Finance ' } })).givesNothing();
    expect(first.and(set({ purpose: 'Refunds' }), remove(), set()).state?.version).toBe(3);
  });

  it('does not replace a version that its writer has not read', () => {
    const at = (ifVersion: number) => ({ ...set({ purpose: 'Refunds' }), ifVersion });
    given(set()).when(at(1)).gives('AgreementSet');
    given(set()).when(at(0)).refuses('agreement_changed', 'already an agreement named');
    given(set(), remove()).when(at(1)).refuses('agreement_changed', 'changed or removed');
    given(set(), remove()).when(at(0)).gives('AgreementSet');
  });

  it('is removed once', () => {
    given().when(remove()).refuses('agreement_not_found');
    given(set()).when(remove()).gives('AgreementRemoved').when(remove()).givesNothing();
  });

  it("is written by its callees' owner, and not by its callers'", () => {
    given()
      .when(set({}, ['support']))
      .refuses('not_permitted');
    const written = given()
      .when(set({}, ['finance']))
      .gives('AgreementSet');
    written.when(remove(['support'])).refuses('not_permitted');
    written.when(set({ agents: { owner: 'support' } }, ['support'])).refuses('not_permitted');
    written.when(set({ agents: { owner: 'legal' } }, ['finance'])).refuses('not_permitted');
  });

  it.each([
    [{ labels: { tier: 'front' } }, 'a group needs an owner'],
    [{ owner: 'support', names: [] }, 'Too small'],
    [{ owner: 'support', label: { tier: 'front' } }, 'Unrecognized key'],
    [{ owner: 'support', labels: { __entity: 'x' } }, 'Invalid key'],
  ])('refuses the group %j', (peers, message) => {
    const { error } = AgreementTerms.safeParse({ ...between, peers });
    expect(error?.issues[0]?.message).toContain(message);
  });

  it('reads labels as they are typed', () => {
    const peers = { owner: 'support', labels: { ' Tier ': ' front ', rank: 1, public: true } };
    expect(set({ peers }).terms.peers.labels).toEqual({ tier: 'front', rank: '1', public: 'true' });
  });
});
