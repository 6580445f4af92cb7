import type { Terms } from '@handfast/arp';
import type { ConnectionKind } from '@handfast/contracts';
import type { Progress } from './progress.ts';

export interface Signed extends Pick<Progress, 'countersigner' | 'rekeyed'> {
  terms: Terms;
  kind: ConnectionKind;
  partner: string | null;
}

/** Whether the terms are a partner's to give, and so to renew. */
export const isPartnersGrant = ({ kind, partner, terms }: Signed): boolean =>
  kind === 'remote' && partner === terms.subject;

/** The key of the partner's owner that is trusted here: the one that signed, or its vouched successor. */
export const trustedKeyOf = (connection: Signed): string | null =>
  connection.rekeyed?.trusted ??
  (isPartnersGrant(connection) ? connection.terms.issuer : connection.countersigner);

/** A key that the partner's owner has now, and that no person or earlier key has confirmed. */
export const unconfirmedKeyOf = ({ rekeyed }: Signed): string | null =>
  rekeyed && rekeyed.seen !== rekeyed.trusted ? rekeyed.seen : null;
