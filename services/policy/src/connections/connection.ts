import { isDeepStrictEqual } from 'node:util';
import type { Notice, OwnerStanding, ScopeSelection, Terms } from '@handfast/arp';
import type { AgreementRef, ConnectionKind, PolicyEvent, Renewal, Side } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider, NewEvent } from '@handfast/event-log';
import { advance, type Progress, PROPOSED } from './progress.ts';
import { isPartnersGrant, trustedKeyOf } from './signatories.ts';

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
}

export interface Countersigned {
  countersigner: string;
  tokenDigest: string;
  sealedBearer?: string;
  twin?: string;
}

/** What a renewal takes over from the connection that it replaces. */
export interface Inherited {
  line?: string;
  renewal?: Renewal;
}

/** Accepting or declining records the offer too, if it was made on another gateway. */
export type Command =
  | { type: 'propose'; offered: Offered }
  | ({
      type: 'accept';
      offered: Offered;
      by: Side;
      ifEarlier?: number;
      unattended?: true;
    } & Countersigned &
      Inherited)
  | { type: 'decline'; offered: Offered }
  | { type: 'revoke'; reason?: string }
  | { type: 'disclose' }
  /** One that `overrules` takes the place of a suspension that stands. */
  | { type: 'suspend'; overrules: boolean; carried?: Act }
  /** `lifts` is the suspension that its actor was found entitled to lift. An admin needs none. */
  | { type: 'resume'; isAdmin: boolean; lifts?: Act }
  /** Its agreement or its entry gives it no more. A suspension that came first is left standing. */
  | { type: 'lapse'; reason: string }
  | { type: 'reinstate' }
  /** `carries` is the suspension that the successor takes over. A line `ends` without one of its own. */
  | { type: 'supersede'; successor: string; overlapUntil?: string; carries?: Act; ends?: true }
  | { type: 'set-renewal'; renewal: Renewal }
  /** An offer is made only `after` the one that its maker saw, so replicas make one between them. */
  | { type: 'offer-renewal'; successor: string; after: string | null }
  | { type: 'take-renewal'; successor: string; carries?: Act }
  | { type: 'retire'; overlapUntil?: string }
  | { type: 'freeze' | 'thaw' }
  /** How the owner that the partner's document names `now` follows from the key that `was` trusted. */
  | { type: 'see-key'; was: string; now: string; standing: OwnerStanding }
  | { type: 'hear'; notice: Pick<Notice, 'state' | 'reason'> & { sequence?: number } }
  | { type: 'acknowledge'; sequence: number };

type Events = NewEvent<PolicyEvent>[];

const MANUAL: Renewal = { renew: 'manual', overlapSeconds: 0 };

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
  const { by, countersigner, tokenDigest, twin, line, renewal, unattended, sealedBearer } = command;
  const consent = offered.agreement && (offered.terms.replaces ? 'earlier_call' : 'call');
  const signing = {
    connectionId,
    by,
    countersigner,
    tokenDigest,
    twin,
    consent,
    unattended,
  } as const;
  const data = { ...signing, line, renewal };
  return [...proposed, { type: 'ConnectionAccepted', data, content: sealedBearer }];
}

function decideNotice(
  connection: Connection,
  { state, reason = 'user_requested', sequence = 0 }: Extract<Command, { type: 'hear' }>['notice'],
): Events {
  const data = { connectionId: connection.terms.connection_id, by: 'partner' } as const;
  if (connection.status === 'revoked') return [];
  if (state === 'revoked') {
    // A partner's word continues a line only in the renewal that was accepted here.
    const { pending } = connection;
    const isRenewed = pending && isPartnersGrant(connection) && reason === supersededBy(pending);
    const end = { ...data, reason, ...(isRenewed && { successor: pending }) };
    return [{ type: 'ConnectionRevoked', data: end }];
  }
  if (connection.status === 'proposed') throw wrongState(connection);
  if (sequence <= connection.heard) return [];
  const type = state === 'suspended' ? 'ConnectionSuspended' : 'ConnectionResumed';
  return [{ type, data: { ...data, sequence } }];
}

/** Otherwise whoever may accept a renewal could lift a suspension with it. */
function assertCarried({ terms, holds, suspension }: Connection, carries: Act | undefined): void {
  if (carries?.time === (holds.includes('owner') ? suspension?.time : undefined)) return;
  const id = terms.connection_id;
  if (carries) throw new HandfastError('connection_state', `${id} has changed. Try again.`);
  const message = `${id} is suspended, and cannot be renewed until it is resumed.`;
  throw new HandfastError('not_permitted', message);
}

type Renewing = Extract<Command, { type: 'supersede' | 'retire' | `${string}-renewal` }>;

function decideRenewal(connection: Connection, command: Renewing): Events {
  const { terms, status, renewal, pending, retired } = connection;
  const connectionId = terms.connection_id;
  if (status === 'revoked' || (status === 'proposed' && command.type !== 'set-renewal'))
    throw wrongState(connection);
  switch (command.type) {
    case 'set-renewal':
      return isGrantBack(connection) || isDeepStrictEqual(renewal ?? MANUAL, command.renewal)
        ? []
        : [{ type: 'RenewalSet', data: { connectionId, ...command.renewal } }];
    case 'retire': {
      const { overlapUntil } = command;
      // A second rotation can only bring the end forward.
      if (retired && overlapUntil && retired <= overlapUntil) return [];
      return [{ type: 'BearerRetired', data: { connectionId, overlapUntil } }];
    }
    case 'supersede': {
      const { successor, overlapUntil, carries, ends } = command;
      assertCarried(connection, carries);
      const end = { connectionId, by: 'owner', reason: supersededBy(successor) } as const;
      return [
        { type: 'ConnectionRevoked', data: ends ? end : { ...end, successor, overlapUntil } },
      ];
    }
    default:
      if (command.type === 'take-renewal') assertCarried(connection, command.carries);
      else if (pending !== command.after)
        throw new HandfastError('connection_state', `${pending} is on offer already.`);
      return [{ type: 'RenewalBegun', data: { connectionId, successor: command.successor } }];
  }
}

/** A partner's host cannot fill the log. Past this, its key is followed no further. */
const MAX_KEY_CHANGES = 32;

function decideKey(
  connection: Connection,
  { was, now, standing }: Extract<Command, { type: 'see-key' }>,
): Events {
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

const isRenewing = (command: Command): command is Renewing =>
  ['supersede', 'retire'].includes(command.type) || command.type.endsWith('-renewal');

/** A suspension that stood before the freeze, or took it over, outlasts the thaw. */
function decideFreeze(connection: Connection, type: 'freeze' | 'thaw'): Events {
  const { terms, status, holds, suspension } = connection;
  const data = { connectionId: terms.connection_id, by: 'owner' } as const;
  if (status === 'proposed' || status === 'revoked') return [];
  if (type === 'thaw') return suspension?.frozen ? [{ type: 'ConnectionResumed', data }] : [];
  return holds.includes('owner')
    ? []
    : [{ type: 'ConnectionSuspended', data: { ...data, frozen: true } }];
}

/** Revoking it still stops its pair. Otherwise an owner could dodge that by taking a label off. */
const hasLapsed = ({ agreement, successor, reason }: Connection): boolean =>
  agreement !== undefined && !successor && reason !== 'user_requested';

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
    if (command.type === 'see-key') return decideKey(connection, command);
    if (isRenewing(command)) return decideRenewal(connection, command);
    if (command.type === 'freeze' || command.type === 'thaw')
      return decideFreeze(connection, command.type);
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
    if (command.type === 'revoke')
      return status === 'revoked' && !hasLapsed(connection)
        ? []
        : revoked(command.reason ?? 'user_requested');
    if (command.type === 'lapse') return status === 'active' ? revoked(command.reason) : [];
    if (command.type === 'reinstate')
      return connection.isReinstated
        ? []
        : [{ type: 'ConnectionReinstated', data: { connectionId } }];
    if (status === 'proposed' || status === 'revoked') throw wrongState(connection);
    if (command.type === 'disclose') {
      if (connection.sealedBearer) return [{ type: 'BearerDisclosed', data: { connectionId } }];
      throw new HandfastError('connection_state', `The connection ${connectionId} has no bearer.`);
    }
    if (command.type === 'suspend')
      return holds.includes('owner') && !command.overrules && !connection.suspension?.frozen
        ? []
        : [{ type: 'ConnectionSuspended', data: { ...data, carried: command.carried } }];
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
        const { by, twin, unattended } = event.data;
        const isCopied = by === 'owner' && !unattended;
        return { ...advance(connection, event), sealedBearer: event.content, twin, isCopied };
      }
      case 'BearerDisclosed':
        return { ...connection, isCopied: true };
      case 'ConnectionSuspended':
      case 'ConnectionResumed': {
        const next = advance(connection, event);
        if (event.data.by === 'partner')
          return { ...next, heard: event.data.sequence ?? next.heard };
        if (event.type === 'ConnectionResumed') return { ...next, suspension: undefined };
        return { ...next, suspension: event.data.carried ?? { ...act, frozen: event.data.frozen } };
      }
      case 'ConnectionRevoked': {
        const revocation = event.data.by === 'owner' ? act : undefined;
        const suspension = event.data.successor ? undefined : connection.suspension;
        return { ...advance(connection, event), revocation, suspension };
      }
      case 'ConnectionReinstated':
        return { ...connection, isReinstated: true };
      case 'PartnerInformed':
      case 'RenewalSet':
      case 'RenewalBegun':
      case 'BearerRetired':
      case 'PartnerKeyFollowed':
      case 'PartnerKeyChanged':
        return advance(connection, event);
      default:
        return connection;
    }
  },
};
