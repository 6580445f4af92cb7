import { randomBytes } from 'node:crypto';
import { canonicalJson, portable } from '@handfast/json';
import { z } from 'zod';
import { keyIdOf } from '../identity/keys.ts';
import { type Catalog, type Obligation, ScopeSelection } from '../scopes/catalog.ts';
import { compileScopes, OWN_CEDAR } from '../scopes/compile.ts';
import {
  refuse,
  type ResolveDid,
  type Verdict,
  type VerifyOptions,
  verifySignature,
  verifyTerms,
} from './signatures.ts';
import { Terms } from './terms.ts';
import type { ConnectionToken } from './token.ts';

export const KeyedSignature = z.object({
  alg: z.literal('EdDSA'),
  kid: z.string(),
  value: z.string(),
});
export type KeyedSignature = z.infer<typeof KeyedSignature>;

/** A grant in the other direction, signed by the audience's owner alone. */
export const Amendment = Terms.pick({
  connection_id: true,
  cedar_policies: true,
  obligations: true,
}).extend({
  scope_selections: z.array(ScopeSelection),
  sig: portable(KeyedSignature),
});
export type Amendment = z.infer<typeof Amendment>;

export const Proposal = Terms.omit({ expires: true }).extend({
  proposal_id: z.string().regex(/^prop_[\w-]{8,123}$/),
  scope_selections: z.array(ScopeSelection).min(1),
  required_vcs: portable(z.array(z.string())).default([]),
  expires_at: Terms.shape.expires,
  created_at: Terms.shape.expires,
  sigs: portable(z.record(z.string(), KeyedSignature)),
  audience_amendment: Amendment.optional(),
});
export type Proposal = z.infer<typeof Proposal>;

export function mintId(prefix: 'conn' | 'prop'): string {
  return `${prefix}_${randomBytes(8).toString('base64url')}`;
}

export function termsOf(proposal: Proposal): Terms {
  return Terms.parse({ ...proposal, expires: proposal.expires_at });
}

type Draft = Pick<
  Proposal,
  | 'proposal_id'
  | 'connection_id'
  | 'issuer'
  | 'subject'
  | 'audience'
  | 'purpose'
  | 'expires_at'
  | 'created_at'
> & { scopes: ScopeSelection[]; ownCedar?: string; obligations?: Obligation[] };

export function draftProposal(
  { scopes, ownCedar, obligations = [], ...rest }: Draft,
  catalog: Catalog,
): Proposal {
  const compiled = compileScopes(scopes, rest.audience, catalog);
  const own = ownCedar === undefined ? [] : [ownCedar];
  return {
    ...rest,
    scope_selections: [...scopes, ...own.map(() => ({ id: OWN_CEDAR, params: {} }))],
    cedar_policies: [...compiled.policies, ...own],
    obligations: [...compiled.obligations, ...obligations],
    scope_catalog_version: catalog.version,
    required_vcs: [],
    sigs: {},
  };
}

export function withSignature(proposal: Proposal, owner: string, value: string): Proposal {
  return {
    ...proposal,
    sigs: { ...proposal.sigs, [owner]: { alg: 'EdDSA', kid: keyIdOf(owner), value } },
  };
}

/** The issuer's signature must be good, and the terms must be what the selected scopes give. */
export async function checkBeforeCountersigning(
  proposal: Proposal,
  catalog: Catalog,
  options: VerifyOptions,
): Promise<Verdict> {
  const signed = await verifyTerms(
    termsOf(proposal),
    ['subject'],
    (owner) => proposal.sigs[owner],
    options,
  );
  return signed.ok ? checkScopes(proposal, catalog) : signed;
}

/** For a proposal, or an amendment with the agent that it lets call as its `audience`. */
export function checkScopes(
  proposal: Pick<Proposal, 'audience' | 'scope_selections' | 'cedar_policies' | 'obligations'>,
  catalog: Catalog,
): Verdict {
  const { scope_selections: selections, cedar_policies: policies } = proposal;
  const scopes = selections.filter(({ id }) => id !== OWN_CEDAR);
  const compiled = compileScopes(scopes, proposal.audience, catalog);
  const scoped = scopes.length < selections.length ? policies.slice(0, -1) : policies;
  if (canonicalJson(scoped) !== canonicalJson(compiled.policies)) {
    return refuse('The policies are not those of the scopes that the invitation names.');
  }
  const obligations = new Set(proposal.obligations.map(canonicalJson));
  const missing = compiled.obligations.find((forced) => !obligations.has(canonicalJson(forced)));
  return missing
    ? refuse(`The obligation ${missing.type}, which a scope forces, is left out.`)
    : { ok: true };
}

export function verifyAmendment(
  { sig, ...signed }: Amendment,
  signer: string,
  resolveDid: ResolveDid,
): Promise<Verdict> {
  return verifySignature(signer, canonicalJson(signed), sig, resolveDid);
}

export function tokenOf(proposal: Proposal): ConnectionToken {
  const sigs = Object.entries(proposal.sigs).map(([did, { value }]): [string, string] => [
    did,
    value,
  ]);
  return { ...termsOf(proposal), sigs: Object.fromEntries(sigs) };
}
