import type { Terms } from '@handfast/arp';
import type { ConnectionKind } from '@handfast/contracts';
import { sha256 } from '@handfast/evidence';
import type { Progress } from './progress.ts';

interface Granted {
  terms: Terms;
  kind: ConnectionKind;
  partner: string | null;
}

export interface Scheduled extends Granted, Pick<Progress, 'status' | 'renewal'> {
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

/** Whether the terms are a partner's to give, and so to renew. */
export const isPartnersGrant = ({ kind, partner, terms }: Granted): boolean =>
  kind === 'remote' && partner === terms.subject;

/**
 * When a tenth to a fifth of its lifetime is left, besides the overlap. The id picks the point, so
 * connections that were made together are not renewed together.
 */
export function renewalTimeOf(connection: Scheduled): Date | null {
  const { terms, status, renewal } = connection;
  if (renewal?.renew !== 'auto' || status !== 'active' || isPartnersGrant(connection)) return null;
  const lifetime = lifetimeOf(connection);
  const spread = parseInt(sha256(terms.connection_id).slice(0, 8), 16) / 2 ** 32;
  const lead = Math.min(renewal.overlapSeconds, lifetime / 2) + (lifetime * (1 + spread)) / 10;
  return new Date(Date.parse(terms.expires) - Math.round(lead * 1_000));
}
