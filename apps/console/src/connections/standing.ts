import type { Connection } from '@handfast/contracts';

type Known = Pick<
  Connection,
  | 'status'
  | 'reason'
  | 'countersigner'
  | 'replacedBy'
  | 'bearerRetiredAt'
  | 'isUnconfirmed'
  | 'barredAgent'
>;

/** A finer word than the API's status, which calls every end `revoked`. */
export type Standing =
  | Connection['status']
  | 'renewed'
  | 'rotated'
  | 'withdrawn'
  | 'ended'
  | 'overtaken'
  | 'unconfirmed'
  | 'blocked'
  | 'bearer_stopped';

/** A renewal that 0.1.0 made is named only in the reason. */
export const successorOf = ({ replacedBy, reason }: Known): string | undefined =>
  replacedBy ?? /^superseded_by:(.+)$/.exec(reason ?? '')?.[1];

export function standingOf(connection: Known, now: number): Standing {
  const { status, reason, countersigner, bearerRetiredAt, isUnconfirmed } = connection;
  if (status === 'revoked') {
    if (successorOf(connection)) return bearerRetiredAt ? 'rotated' : 'renewed';
    if (countersigner === null) return 'withdrawn';
    return reason === 'user_requested' ? 'revoked' : 'ended';
  }
  if (status === 'expired') return reason === 'overtaken' ? reason : status;
  if (isUnconfirmed) return 'unconfirmed';
  if (connection.barredAgent) return 'blocked';
  const isStopped = bearerRetiredAt !== null && Date.parse(bearerRetiredAt) <= now;
  return status === 'active' && isStopped ? 'bearer_stopped' : status;
}

export const isInForce = ({ status }: Known): boolean =>
  status === 'active' || status === 'suspended';

/** Both owners signed it, and at most its time has run out. */
export const isRenewable = (connection: Known): boolean =>
  isInForce(connection) || (connection.status === 'expired' && connection.countersigner !== null);

/** Whether its expiry still says anything. */
export const canExpire = ({ status, reason }: Known): boolean =>
  status !== 'revoked' && status !== 'declined' && reason === null;

/** Whether the gateway is known to hold the keys with which it would sign the terms again. */
export const canSignAgain = ({ ownKeyHolders }: Connection): boolean => ownKeyHolders?.length === 0;

/** Its agreement will renew it, so its expiry stops nothing. */
export const isKeptByAgreement = (connection: Connection): boolean =>
  connection.agreement !== null && canSignAgain(connection);
