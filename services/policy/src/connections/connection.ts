import type { ScopeSelection, Terms } from '@handfast/arp';
import type { AgreementRef, ConnectionKind, PolicyEvent, Renewal } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { NewEvent } from '@handfast/event-log';
import type { Progress } from './progress.ts';

/** What is fixed when a connection is proposed. */
export interface Offered {
  terms: Terms;
  termsDigest: string;
  /** Unsigned, but known to compile to the signed policies. */
  scopes: ScopeSelection[];
  kind: ConnectionKind;
  /** The agent that is not hosted here. */
  partner: string | null;
  /** Its `delete_after` reaches decisions' inputs. It is unsigned, since 0.1.0 refuses new parameters. */
  erasesMessages?: true;
  /** The agreement from which it was signed. */
  agreement?: AgreementRef;
  /** Of a renewal: how long the old bearer will go on working. */
  overlapSeconds?: number;
  /** Of terms that were signed again as they were: how long they were first given for. */
  lifetimeSeconds?: number;
}

export function offeredIn(connection: Offered): Offered {
  const { terms, termsDigest, scopes, kind, partner, erasesMessages } = connection;
  const { agreement, overlapSeconds, lifetimeSeconds } = connection;
  const origin = { agreement, overlapSeconds, lifetimeSeconds };
  return { terms, termsDigest, scopes, kind, partner, erasesMessages, ...origin };
}

export interface Act {
  actor: string | null;
  time: string;
  /** Of a suspension: a freeze made it, and its thaw lifts it. */
  frozen?: true;
}

export interface Connection extends Offered, Progress {
  createdAt: string;
  /** Encrypted by the identity service. There is none until the connection is accepted. */
  sealedBearer?: string;
  /** The sequence of the partner's latest notice. */
  heard: number;
  /** The other direction of an amended connection. They share a bearer, and so their fate. */
  twin?: string;
  /** Whether its bearer has been handed to anyone here. */
  isCopied?: boolean;
  proposal: Act;
  /** The latest suspension made here, unless it has been resumed. It outlasts a revocation. */
  suspension?: Act;
  /** If it was revoked here. */
  revocation?: Act;
  isReinstated?: true;
  endedAt?: string;
  /** The renewals that were begun here. If there are several, the partner says which one holds. */
  begun?: string[];
}

export interface Countersigned {
  countersigner: string;
  tokenDigest: string;
  sealedBearer?: string;
  twin?: string;
  formerOwners?: string[];
}

/** What a renewal takes over from the connection that it replaces. */
export interface Inherited {
  line?: string;
  renewal?: Renewal;
}

export type Events = NewEvent<PolicyEvent>[];

export const supersededBy = (successor: string): string => `superseded_by:${successor}`;

/** The other direction of an amended connection, which the partner alone signs. */
export const isGrantBack = ({ kind, twin }: Connection): boolean => kind === 'local' && !!twin;

export const streamOf = (connectionId: string): string => `connection:${connectionId}`;

export function connectionNotFound(connectionId: string): HandfastError {
  return new HandfastError('connection_not_found', `There is no connection ${connectionId}.`);
}

export function replaced(connectionId: string, newest: string): HandfastError {
  return new HandfastError('connection_state', `${connectionId} has been replaced by ${newest}.`);
}

export function wrongState({ terms, status, reason }: Connection): HandfastError {
  const ending = reason === 'declined' ? 'been declined' : 'been revoked';
  const why = status === 'revoked' ? ending : 'not been accepted yet';
  return new HandfastError('connection_state', `The connection ${terms.connection_id} has ${why}.`);
}

/** Throws unless an invitation with these terms is waiting to be accepted. */
export function assertOpen(connection: Connection, termsDigest: string): void {
  const id = connection.terms.connection_id;
  if (connection.termsDigest !== termsDigest)
    throw new HandfastError('invitation_invalid', `The id ${id} belongs to other terms.`);
  if (connection.status === 'revoked') throw wrongState(connection);
  if (connection.status !== 'proposed') {
    throw new HandfastError(
      'connection_exists',
      `This invitation has been accepted already. For its bearer: handfast connection token ${id}`,
    );
  }
}
