import type { Notice } from '@handfast/arp';
import type { PolicyEvent, Side } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';
import {
  type Act,
  assertOpen,
  type Connection,
  connectionNotFound,
  type Countersigned,
  type Events,
  type Inherited,
  type Offered,
  supersededBy,
  wrongState,
} from './connection.ts';
import { decideKey, type SeeKey } from './decide-key.ts';
import { decideRenewal, isRenewing, type Renewing } from './decide-renewal.ts';
import { advance, PROPOSED } from './progress.ts';
import { isPartnersGrant } from './signatories.ts';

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
  /** The invitation of an offer is disclosed only where it is as secret as the bearer. */
  | { type: 'disclose'; ofOffer?: true }
  /** One that `overrules` takes the place of a suspension that stands. */
  | { type: 'suspend'; overrules: boolean; carried?: Act }
  /** `lifts` is the suspension that its actor was found entitled to lift. An admin needs none. */
  | { type: 'resume'; isAdmin: boolean; lifts?: Act }
  /** Its agreement or its entry gives it no more. A suspension that came first is left standing. */
  | { type: 'lapse'; reason: string }
  | { type: 'reinstate' }
  | Renewing
  | { type: 'freeze' | 'thaw' }
  | SeeKey
  | { type: 'hear'; notice: Pick<Notice, 'state' | 'reason'> & { sequence?: number } }
  | { type: 'acknowledge'; sequence: number };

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
  const data = { ...signing, line, renewal, formerOwners: command.formerOwners };
  return [...proposed, { type: 'ConnectionAccepted', data, content: sealedBearer }];
}

function decideNotice(
  connection: Connection,
  { state, reason = 'user_requested', sequence = 0 }: Extract<Command, { type: 'hear' }>['notice'],
): Events {
  const data = { connectionId: connection.terms.connection_id, by: 'partner' } as const;
  if (connection.status === 'revoked') return [];
  if (state === 'revoked') {
    // A partner's word continues a line only in a renewal that was accepted here.
    const accepted = isPartnersGrant(connection) ? connection.begun : undefined;
    const successor = accepted?.find((id) => reason === supersededBy(id));
    const end = { ...data, reason, ...(successor && { successor }) };
    return [{ type: 'ConnectionRevoked', data: end }];
  }
  if (connection.status === 'proposed') throw wrongState(connection);
  if (sequence <= connection.heard) return [];
  const type = state === 'suspended' ? 'ConnectionSuspended' : 'ConnectionResumed';
  return [{ type, data: { ...data, sequence } }];
}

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
    if (command.type === 'disclose' && command.ofOffer) {
      assertOpen(connection, connection.termsDigest);
      return [{ type: 'BearerDisclosed', data: { connectionId } }];
    }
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
      const message = `An admin or a responder suspended ${connectionId}, and only an admin can resume it.`;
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
        return { ...advance(connection, event), revocation, suspension, endedAt: event.time };
      }
      case 'ConnectionReinstated':
        return { ...connection, isReinstated: true };
      case 'RenewalBegun': {
        const begun = [...(connection.begun ?? []), event.data.successor];
        return { ...advance(connection, event), begun };
      }
      case 'PartnerInformed':
      case 'RenewalSet':
      case 'BearerRetired':
      case 'PartnerKeyFollowed':
      case 'PartnerKeyChanged':
        return advance(connection, event);
      default:
        return connection;
    }
  },
};
