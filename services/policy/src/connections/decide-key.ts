import type { OwnerStanding } from '@handfast/arp';
import type { Connection, Events } from './connection.ts';
import { isPartnersGrant, trustedKeyOf } from './signatories.ts';

/** How the owner that the partner's document names `now` follows from the key that `was` trusted. */
export interface SeeKey {
  type: 'see-key';
  was: string;
  now: string;
  standing: OwnerStanding;
}

/** A partner's host cannot fill the log. Past this, its key is followed no further. */
const MAX_KEY_CHANGES = 32;

export function decideKey(connection: Connection, { was, now, standing }: SeeKey): Events {
  const { terms, partner, status, rekeyed, retired } = connection;
  if (!partner || status === 'revoked' || was !== trustedKeyOf(connection)) return [];
  const { connection_id: connectionId, subject, audience } = terms;
  const data = { connectionId, agent: partner === subject ? audience : subject, partner, was, now };
  const count = rekeyed?.count ?? 0;
  if (standing === 'same' || standing === 'vouched') {
    const isNews = now !== was || (rekeyed && rekeyed.seen !== now);
    return isNews && count < MAX_KEY_CHANGES ? [{ type: 'PartnerKeyFollowed', data }] : [];
  }
  const compromised = standing === 'compromised';
  const isNews = rekeyed?.seen !== now && count <= MAX_KEY_CHANGES;
  // With the caller's owner's key and the invitation, a thief can make the bearer.
  // An earlier rotation may have left it an overlap, which the news ends.
  const retires = compromised && !isPartnersGrant(connection) && (isNews || !retired);
  return [
    ...(isNews ? [{ type: 'PartnerKeyChanged', data: { ...data, compromised } } as const] : []),
    ...(retires ? [{ type: 'BearerRetired', data: { connectionId } } as const] : []),
  ];
}
