import { sha256 } from '@handfast/evidence';
import type { Progress } from './progress.ts';
import { isPartnersGrant, type Signed, trustedKeyOf, unconfirmedKeyOf } from './signatories.ts';

export interface Scheduled extends Signed, Pick<Progress, 'status' | 'renewal'> {
  createdAt: string;
  lifetimeSeconds?: number;
}

/** However short its first terms were, a line adds to the log no faster than this. */
const MIN_LIFETIME_SECONDS = 5;

/** How long its terms were given for, and so how long a renewal gives them for again. */
export function lifetimeOf({ lifetimeSeconds, terms, createdAt }: Scheduled): number {
  const signedFor = Math.round((Date.parse(terms.expires) - Date.parse(createdAt)) / 1_000);
  return Math.max(MIN_LIFETIME_SECONDS, lifetimeSeconds ?? signedFor);
}

/**
 * When a tenth to a fifth of its lifetime is left, besides the overlap. The id picks the point, so
 * connections that were made together are not renewed together.
 */
export function extensionTimeOf(connection: Scheduled): Date | null {
  const { terms, renewal } = connection;
  if (renewal?.renew !== 'auto') return null;
  const lifetime = lifetimeOf(connection);
  const spread = parseInt(sha256(terms.connection_id).slice(0, 8), 16) / 2 ** 32;
  const lead = Math.min(renewal.overlapSeconds, lifetime / 2) + (lifetime * (1 + spread)) / 10;
  return new Date(Date.parse(terms.expires) - Math.round(lead * 1_000));
}

/** When this gateway is to sign it again by itself: before it expires, or for a caller's new key. */
export function renewalTimeOf(connection: Scheduled): Date | null {
  const { status, rekeyed, countersigner } = connection;
  if (status !== 'active' || isPartnersGrant(connection) || unconfirmedKeyOf(connection))
    return null;
  if (rekeyed && trustedKeyOf(connection) !== countersigner) return new Date(rekeyed.time);
  return extensionTimeOf(connection);
}
