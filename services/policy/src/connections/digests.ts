import { type Proposal, signedTextOf, type Terms, termsOf } from '@handfast/arp';
import { sha256 } from '@handfast/evidence';
import { canonicalJson } from '@handfast/json';
import { lifetimeUnder } from '@handfast/obligations';
import type { Offered } from './connection.ts';

/** The token digest of a connection that admits no token: nothing hashes to it. */
export const NO_TOKEN = 'none';

export function offeredOf(
  proposal: Proposal,
  kind: Offered['kind'],
  partner: string | null,
): Offered {
  const terms = termsOf(proposal);
  return {
    terms,
    termsDigest: termsDigestOf(terms),
    scopes: proposal.scope_selections,
    kind,
    partner,
    ...(lifetimeUnder(terms.obligations) !== undefined && { erasesMessages: true }),
  };
}

export function termsDigestOf(terms: Terms): string {
  return sha256(signedTextOf(terms));
}

/** Of the part of a draft that depends on the catalog, which may change before it is signed. */
export function rulesDigestOf({ cedar_policies: policies, obligations }: Proposal): string {
  return sha256(canonicalJson({ policies, obligations }));
}

/**
 * Both signatures were verified when the connection was accepted. So a token is genuine exactly when
 * it has the same terms and these same signatures, and what is stored yields no usable token.
 */
export function tokenDigestOf(
  sigs: Record<string, string>,
  issuer: string,
  countersigner: string,
): string {
  return sha256(JSON.stringify([sigs[issuer], sigs[countersigner]]));
}
