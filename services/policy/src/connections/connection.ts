import type { Notice, ScopeSelection, Terms } from '@handfast/arp';
import type { AgreementRef, ConnectionKind, PolicyEvent, Side } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider, NewEvent } from '@handfast/event-log';
import { advance, type Progress, PROPOSED } from './progress.ts';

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
}

export interface Act {
  actor: string | null;
  time: string;
}

export interface Connection extends Offered, Progress {
  createdAt: string;
  /** Encrypted by the identity service. There is none until the connection is accepted. */
  sealedBearer?: string;
  /** The sequence of the partner's latest notice. */
  heard: number;
  /** The other direction of an amended connection. They share a bearer, and so their fate. */
  twin?: string;
  proposal: Act;
  /** The latest suspension made here, unless it has been resumed. It outlasts a revocation. */
  suspension?: Act;
  /** If it was revoked here. */
  revocation?: Act;
  isReinstated?: true;
}

export interface Countersigned {
  countersigner: string;
  tokenDigest: string;
  sealedBearer?: string;
  twin?: string;
}

/** Accepting or declining records the offer too, if it was made on another gateway. */
export type Command =
  | { type: 'propose'; offered: Offered }
  | ({ type: 'accept'; offered: Offered; by: Side; ifEarlier?: number } & Countersigned)
  | { type: 'decline'; offered: Offered }
  | { type: 'revoke' | 'disclose' }
  /** One that `overrules` takes the place of a suspension that stands. */
  | { type: 'suspend'; overrules: boolean }
  /** `lifts` is the suspension that its actor was found entitled to lift. An admin needs none. */
  | { type: 'resume'; isAdmin: boolean; lifts?: Act }
  /** Its agreement or its entry gives it no more. A suspension that came first is left standing. */
  | { type: 'lapse'; reason: string }
  | { type: 'reinstate' }
  | { type: 'supersede'; successor: string }
  | { type: 'hear'; notice: Pick<Notice, 'state' | 'reason'> & { sequence?: number } }
  | { type: 'acknowledge'; sequence: number };

type Events = NewEvent<PolicyEvent>[];

export const streamOf = (connectionId: string): string => `connection:${connectionId}`;

export function connectionNotFound(connectionId: string): HandfastError {
  return new HandfastError('connection_not_found', `There is no connection ${connectionId}.`);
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

function decideOffer(
  connection: Connection | null,
  command: Extract<Command, { offered: Offered }>,
): Events {
  const { offered } = command;
  const connectionId = offered.terms.connection_id;
  const proposed: Events = connection
    ? []
    : [{ type: 'ConnectionProposed', data: { connectionId, ...offered } }];
  if (command.type === 'propose') {
    if (!connection) return proposed;
    throw new HandfastError('connection_exists', `The connection ${connectionId} exists.`);
  }
  if (connection) assertOpen(connection, offered.termsDigest);
  if (command.type === 'decline') {
    const data = { connectionId, by: 'owner', reason: 'declined' } as const;
    return [...proposed, { type: 'ConnectionRevoked', data }];
  }
  const { by, countersigner, tokenDigest, twin, sealedBearer } = command;
  const consent = offered.agreement && (offered.terms.replaces ? 'earlier_call' : 'call');
  const data = { connectionId, by, countersigner, tokenDigest, twin, consent } as const;
  return [...proposed, { type: 'ConnectionAccepted', data, content: sealedBearer }];
}

function decideNotice(
  connection: Connection,
  { state, reason = 'user_requested', sequence = 0 }: Extract<Command, { type: 'hear' }>['notice'],
): Events {
  const data = { connectionId: connection.terms.connection_id, by: 'partner' } as const;
  if (connection.status === 'revoked') return [];
  if (state === 'revoked') return [{ type: 'ConnectionRevoked', data: { ...data, reason } }];
  if (connection.status === 'proposed') throw wrongState(connection);
  if (sequence <= connection.heard) return [];
  const type = state === 'suspended' ? 'ConnectionSuspended' : 'ConnectionResumed';
  return [{ type, data: { ...data, sequence } }];
}

export const connectionDecider: Decider<
  Connection,
  Command & { connectionId: string },
  PolicyEvent
> = {
  decide(connection, command) {
    if ('offered' in command) return decideOffer(connection, command);
    const { connectionId } = command;
    if (!connection) throw connectionNotFound(connectionId);
    if (command.type === 'hear') return decideNotice(connection, command.notice);
    if (command.type === 'acknowledge') {
      const { sequence } = command;
      if (sequence <= connection.acknowledged) return [];
      return [{ type: 'PartnerInformed', data: { connectionId, sequence } }];
    }

    const { status, holds } = connection;
    const data = { connectionId, by: 'owner' } as const;
    const revoked = (reason: string): Events => [
      { type: 'ConnectionRevoked', data: { ...data, reason } },
    ];
    if (command.type === 'revoke') return status === 'revoked' ? [] : revoked('user_requested');
    if (command.type === 'lapse') return status === 'active' ? revoked(command.reason) : [];
    if (command.type === 'reinstate')
      return connection.isReinstated
        ? []
        : [{ type: 'ConnectionReinstated', data: { connectionId } }];
    if (status === 'proposed' || status === 'revoked') throw wrongState(connection);
    if (command.type === 'supersede') {
      if (!holds.includes('owner')) return revoked(`superseded_by:${command.successor}`);
      // Otherwise the peer could lift the suspension by accepting a renewal.
      const message = `${connectionId} is suspended, and cannot be renewed until it is resumed.`;
      throw new HandfastError('not_permitted', message);
    }
    if (command.type === 'disclose') {
      if (connection.sealedBearer) return [{ type: 'BearerDisclosed', data: { connectionId } }];
      throw new HandfastError('connection_state', `The connection ${connectionId} has no bearer.`);
    }
    if (command.type === 'suspend')
      return holds.includes('owner') && !command.overrules
        ? []
        : [{ type: 'ConnectionSuspended', data }];
    if (command.type === 'resume' && holds.includes('owner')) {
      if (command.isAdmin || command.lifts?.actor === connection.suspension?.actor)
        return [{ type: 'ConnectionResumed', data }];
      const message = `An admin suspended ${connectionId}, and only an admin can resume it.`;
      throw new HandfastError('not_permitted', message);
    }
    if (status === 'active') return [];
    const message = `The partner suspended ${connectionId}, and only the partner can resume it.`;
    throw new HandfastError('connection_state', message);
  },

  evolve(connection, event) {
    const act = { actor: event.actor, time: event.time };
    if (event.type === 'ConnectionProposed') {
      const { connectionId: _, ...offered } = event.data;
      return { ...offered, ...PROPOSED, createdAt: event.time, proposal: act, heard: 0 };
    }
    if (!connection) return null;
    switch (event.type) {
      case 'ConnectionAccepted': {
        const sealedBearer = event.content;
        return { ...advance(connection, event), sealedBearer, twin: event.data.twin };
      }
      case 'ConnectionSuspended':
      case 'ConnectionResumed': {
        const next = advance(connection, event);
        if (event.data.by === 'partner')
          return { ...next, heard: event.data.sequence ?? next.heard };
        return { ...next, suspension: event.type === 'ConnectionSuspended' ? act : undefined };
      }
      case 'ConnectionRevoked': {
        const revocation = event.data.by === 'owner' ? act : undefined;
        return { ...advance(connection, event), revocation };
      }
      case 'ConnectionReinstated':
        return { ...connection, isReinstated: true };
      case 'PartnerInformed':
        return advance(connection, event);
      default:
        return connection;
    }
  },
};
