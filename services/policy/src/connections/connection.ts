import type { Terms } from '@handfast/arp';
import type {
  Connection as ConnectionView,
  ConnectionChange,
  PolicyEvent,
} from '@handfast/contracts';
import type { ConnectionStatus } from '@handfast/decision';
import { HandfastError } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';

export interface Connection {
  terms: Terms;
  termsDigest: string;
  status: ConnectionStatus;
  createdAt: string;
  /** Encrypted by the identity service. There is none until the connection is accepted. */
  sealedBearer?: string;
}

type Command = { connectionId: string } & (
  | { type: 'propose'; terms: Terms; termsDigest: string }
  | {
      type: 'accept';
      termsDigest: string;
      countersigner: string;
      tokenDigest: string;
      sealedBearer: string;
    }
  | { type: ConnectionChange | 'disclose' }
);

export const streamOf = (connectionId: string): string => `connection:${connectionId}`;

/** The status that each event leaves a connection in. */
export const STATUS_AFTER = {
  ConnectionAccepted: 'active',
  ConnectionSuspended: 'suspended',
  ConnectionResumed: 'active',
  ConnectionRevoked: 'revoked',
} as const;

export function connectionNotFound(connectionId: string): HandfastError {
  return new HandfastError('connection_not_found', `There is no connection ${connectionId}.`);
}

/** Throws unless an invitation with these terms is waiting to be accepted. */
export function assertOpen(
  connection: Connection | null,
  termsDigest: string,
): asserts connection is Connection {
  if (connection?.termsDigest !== termsDigest) {
    throw new HandfastError('invitation_invalid', 'This invitation was not made on this gateway.');
  }
  const id = connection.terms.connection_id;
  if (connection.status === 'revoked')
    throw new HandfastError('connection_state', `The connection ${id} has been revoked.`);
  if (connection.status !== 'proposed') {
    throw new HandfastError(
      'connection_exists',
      `This invitation has been accepted already. For its bearer: handfast connection token ${id}`,
    );
  }
}

export const connectionDecider: Decider<Connection, Command, PolicyEvent> = {
  decide(connection, command) {
    const { connectionId } = command;
    if (command.type === 'propose') {
      if (connection)
        throw new HandfastError('connection_exists', `The connection ${connectionId} exists.`);
      const { terms, termsDigest } = command;
      return [{ type: 'ConnectionProposed', data: { connectionId, terms, termsDigest } }];
    }
    if (command.type === 'accept') {
      assertOpen(connection, command.termsDigest);
      const { countersigner, tokenDigest, sealedBearer } = command;
      return [
        {
          type: 'ConnectionAccepted',
          data: { connectionId, countersigner, tokenDigest },
          content: sealedBearer,
        },
      ];
    }
    if (!connection) throw connectionNotFound(connectionId);

    const { status } = connection;
    const data = { connectionId };
    if (command.type === 'revoke')
      return status === 'revoked' ? [] : [{ type: 'ConnectionRevoked', data }];
    if (status === 'proposed' || status === 'revoked') {
      const why = status === 'revoked' ? 'been revoked' : 'not been accepted yet';
      throw new HandfastError('connection_state', `The connection ${connectionId} has ${why}.`);
    }
    if (command.type === 'disclose') return [{ type: 'BearerDisclosed', data }];
    if (command.type === 'suspend')
      return status === 'suspended' ? [] : [{ type: 'ConnectionSuspended', data }];
    return status === 'active' ? [] : [{ type: 'ConnectionResumed', data }];
  },

  evolve(connection, event) {
    switch (event.type) {
      case 'ConnectionProposed':
        return {
          terms: event.data.terms,
          termsDigest: event.data.termsDigest,
          status: 'proposed',
          createdAt: event.time,
        };
      case 'ConnectionAccepted':
        return (
          connection && { ...connection, status: 'active', sealedBearer: event.content as string }
        );
      case 'ConnectionSuspended':
      case 'ConnectionResumed':
      case 'ConnectionRevoked':
        return connection && { ...connection, status: STATUS_AFTER[event.type] };
      default:
        return connection;
    }
  },
};

export function viewOf(
  { terms, status, createdAt }: Pick<Connection, 'terms' | 'status' | 'createdAt'>,
  now: Date,
): ConnectionView {
  const {
    connection_id: connectionId,
    cedar_policies: policies,
    subject,
    audience,
    issuer,
    purpose,
    obligations,
    expires,
  } = terms;
  const isExpired = status !== 'revoked' && Date.parse(expires) <= now.getTime();
  return {
    connectionId,
    status: isExpired ? 'expired' : status,
    subject,
    audience,
    issuer,
    purpose,
    policies,
    obligations,
    expires,
    createdAt,
  };
}
