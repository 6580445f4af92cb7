import { type Catalog, compileEach, type Obligation, OWN_CEDAR, type Terms } from '@handfast/arp';
import type { Grant } from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';
import { canonicalJson } from '@handfast/json';
import { type Connection, wrongState } from '../connections/connection.ts';
import { lifetimeOf } from '../connections/schedule.ts';
import { trustedKeyOf, unconfirmedKeyOf } from '../connections/signatories.ts';

/** A renewal is between the same two agents, in the same direction, and revives nothing. */
export function assertRenewable(old: Connection, next: Pick<Terms, 'subject' | 'audience'>): void {
  const { connection_id: id, subject, audience } = old.terms;
  if (subject !== next.subject || audience !== next.audience || old.kind === 'local') {
    const message = `The connection ${id} is not a pairing on which ${next.audience} calls ${next.subject}.`;
    throw invalidRequest(message);
  }
  if (old.status === 'revoked' || old.status === 'proposed') throw wrongState(old);
}

/** Takes out one equal for each. By value, since the catalog may have changed since the signing. */
function without(obligations: Obligation[], unwanted: Obligation[]): Obligation[] {
  return unwanted.map(canonicalJson).reduce((left, text) => {
    const index = left.map(canonicalJson).indexOf(text);
    return left.filter((_, other) => other !== index);
  }, obligations);
}

/** What a renewal leaves out stays as it was, so that renewing never widens a grant by default. */
export function renewedGrant(
  { terms, scopes: selected }: Connection,
  given: Grant,
  catalog: Catalog,
): Grant {
  const scopes = selected.filter(({ id }) => id !== OWN_CEDAR);
  const policy = scopes.length < selected.length ? terms.cedar_policies.at(-1) : undefined;
  const forced = compileEach(scopes, terms.audience, catalog).flatMap(
    ({ scope, filledObligations }) => [...scope.obligations_forced, ...filledObligations],
  );
  const kept = without(terms.obligations, forced).filter(({ type }) =>
    given.obligations.every((other) => other.type !== type),
  );
  return {
    expiresAt: given.expiresAt,
    purpose: given.purpose ?? terms.purpose,
    scopes: given.scopes.length > 0 ? given.scopes : scopes,
    policy: given.policy ?? policy,
    obligations: [...kept, ...given.obligations],
  };
}

const substanceOf = ({ subject, audience, purpose, cedar_policies, obligations }: Terms): string =>
  canonicalJson([subject, audience, purpose, cedar_policies, obligations]);

const CLOCK_SKEW_MS = 300_000;

/**
 * Whether a partner offers its grant again as it was, under a key that is trusted. It may run for
 * twice its lifetime, since an invitation may have waited for half of its own to be accepted.
 */
export function isUnchanged(old: Connection, offered: Terms, now: Date): boolean {
  const expiry = Date.parse(offered.expires);
  return (
    expiry >= Date.parse(old.terms.expires) &&
    expiry <= now.getTime() + 2_000 * lifetimeOf(old) + CLOCK_SKEW_MS &&
    !unconfirmedKeyOf(old) &&
    offered.issuer === trustedKeyOf(old) &&
    substanceOf(offered) === substanceOf(old.terms)
  );
}

/** Whether the caller's gateway may accept a partner's renewal with no person at hand. */
export function isWelcome(
  old: Connection,
  offered: Terms,
  { sparesBearer, ownKey, now }: { sparesBearer: boolean; ownKey: string; now: Date },
): boolean {
  const { terms, status, renewal, isCopied, countersigner } = old;
  const expiry = Date.parse(terms.expires);
  const isForNewKey = offered.issuer !== terms.issuer || ownKey !== countersigner;
  const isWanted =
    renewal?.renew === 'auto' || (isForNewKey && Date.parse(offered.expires) === expiry);
  const cutsOffCopy = isCopied && !sparesBearer && now.getTime() < expiry;
  return isWanted && status === 'active' && !cutsOffCopy && isUnchanged(old, offered, now);
}
