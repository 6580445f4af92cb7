import { type Proposal, Terms } from '@handfast/arp';
import { type Connection, type Offered, offeredIn } from '../connections/connection.ts';
import { termsDigestOf } from '../connections/digests.ts';
import { lifetimeOf } from '../connections/schedule.ts';

export type Anew = Pick<Terms, 'connection_id' | 'issuer' | 'expires'> & { overlapSeconds: number };

/** The rules are copied, and not compiled again, so a change to the catalog changes no grant. */
export function sameTermsAs(old: Connection, { overlapSeconds, ...anew }: Anew): Offered {
  const terms = Terms.parse({ ...old.terms, ...anew, replaces: old.terms.connection_id });
  const lifetimeSeconds = lifetimeOf(old);
  return {
    ...offeredIn(old),
    terms,
    termsDigest: termsDigestOf(terms),
    overlapSeconds,
    lifetimeSeconds,
  };
}

/** The unsigned proposal of stored terms. It is the same each time that it is sent. */
export function proposalOf({
  terms: { expires, ...terms },
  scopes,
  createdAt,
}: Connection): Proposal {
  return {
    ...terms,
    proposal_id: terms.connection_id.replace(/^conn/, 'prop'),
    scope_selections: scopes,
    required_vcs: [],
    expires_at: expires,
    created_at: createdAt,
    sigs: {},
  };
}
