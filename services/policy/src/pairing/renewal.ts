import { type Catalog, compileEach, type Obligation, OWN_CEDAR, type Terms } from '@handfast/arp';
import type { Grant } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { canonicalJson } from '@handfast/json';
import { type Connection, wrongState } from '../connections/connection.ts';
import { trustedKeyOf, unconfirmedKeyOf } from '../connections/signatories.ts';

/** A renewal is between the same two agents, in the same direction, and revives nothing. */
export function assertRenewable(old: Connection, next: Pick<Terms, 'subject' | 'audience'>): void {
  const { connection_id: id, subject, audience } = old.terms;
  if (subject !== next.subject || audience !== next.audience || old.kind === 'local') {
    const message = `The connection ${id} is not a pairing on which ${next.audience} calls ${next.subject}.`;
    throw new HandfastError('invalid_request', message);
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

/** Whether the caller's gateway may accept a partner's renewal with no person at hand. */
export function isWelcome(
  old: Connection,
  offered: Terms,
  { sparesBearer, ownKey, now }: { sparesBearer: boolean; ownKey: string; now: Date },
): boolean {
  const { terms, status, renewal, isCopied, countersigner } = old;
  const [expiry, offeredExpiry] = [Date.parse(terms.expires), Date.parse(offered.expires)];
  const isForNewKey = offered.issuer !== terms.issuer || ownKey !== countersigner;
  const isWanted =
    renewal?.renew === 'auto' ? offeredExpiry >= expiry : isForNewKey && offeredExpiry === expiry;
  const cutsOffCopy = isCopied && !sparesBearer && now.getTime() < expiry;
  return (
    isWanted &&
    status === 'active' &&
    !cutsOffCopy &&
    !unconfirmedKeyOf(old) &&
    offered.issuer === trustedKeyOf(old) &&
    substanceOf(offered) === substanceOf(terms)
  );
}
