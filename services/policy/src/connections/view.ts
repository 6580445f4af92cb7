import { fingerprintOf } from '@handfast/arp';
import { type Connection as ConnectionView, OVERTAKEN } from '@handfast/contracts';
import type { Offered } from './connection.ts';
import type { Progress } from './progress.ts';
import { renewalTimeOf } from './schedule.ts';
import { isPartnersGrant, unconfirmedKeyOf } from './signatories.ts';

/** A row of the table names its agreement, and the stream gives the version too. */
type Shown = Omit<Offered, 'termsDigest' | 'agreement'> &
  Progress & {
    createdAt: string;
    endedAt?: string | null;
    agreement?: Offered['agreement'] | string | null;
    /** It is an offer to renew a connection that has ended. */
    isOvertaken?: boolean;
  };

/** Whether the other party has a host to which we can post, and whose revocations we can read. */
export function hasPartnerHost({ kind, partner }: Pick<Offered, 'kind' | 'partner'>): boolean {
  return kind === 'remote' && partner?.startsWith('did:web:') === true;
}

/** An agreement's connection is renewed when it is next used, so its expiry stops nothing. */
function statusOf(
  { status, reason, terms, agreement, isOvertaken }: Shown,
  now: Date,
): ConnectionView['status'] {
  if (status === 'revoked') return reason === 'declined' ? 'declined' : status;
  if (isOvertaken) return 'expired';
  return !agreement && Date.parse(terms.expires) <= now.getTime() ? 'expired' : status;
}

/** The first thing that a callee's gateway acknowledges is the acceptance. */
function isUnconfirmed(connection: Shown): boolean {
  const { status, acknowledged } = connection;
  const isAccepted = status === 'active' || status === 'suspended';
  return (
    isAccepted && isPartnersGrant(connection) && hasPartnerHost(connection) && acknowledged === 0
  );
}

function unconfirmedOwnerOf(connection: Shown): ConnectionView['unconfirmedOwner'] {
  const did = unconfirmedKeyOf(connection);
  return did ? { did, fingerprint: fingerprintOf(did.replace('did:key:', '')) ?? null } : null;
}

export function viewOf(connection: Shown, now = new Date()): ConnectionView {
  const { terms, kind, partner, scopes, countersigner, createdAt, reason, agreement } = connection;
  return {
    connectionId: terms.connection_id,
    status: statusOf(connection, now),
    kind,
    subject: terms.subject,
    audience: terms.audience,
    issuer: terms.issuer,
    countersigner,
    partner,
    purpose: terms.purpose,
    scopes,
    policies: terms.cedar_policies,
    obligations: terms.obligations,
    expires: terms.expires,
    createdAt,
    replaces: terms.replaces ?? null,
    agreement: (typeof agreement === 'string' ? agreement : agreement?.name) ?? null,
    line: connection.line ?? terms.connection_id,
    replacedBy: connection.successor,
    overlapUntil: connection.overlap,
    bearerRetiredAt: connection.retired,
    unconfirmedOwner: unconfirmedOwnerOf(connection),
    ...(connection.renewal ?? { renew: 'manual', overlapSeconds: 0 }),
    renewsAt: renewalTimeOf(connection)?.toISOString() ?? null,
    suspendedBy: connection.holds,
    reason: connection.isOvertaken ? OVERTAKEN : reason,
    endedAt: connection.endedAt ?? null,
    isUnconfirmed: isUnconfirmed(connection),
    partnerInformed: hasPartnerHost(connection)
      ? connection.acknowledged === connection.sequence
      : null,
  };
}
