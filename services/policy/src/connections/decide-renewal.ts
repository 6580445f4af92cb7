import { isDeepStrictEqual } from 'node:util';
import type { Renewal } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import {
  type Act,
  type Connection,
  type Events,
  isGrantBack,
  supersededBy,
  wrongState,
} from './connection.ts';

export type Renewing =
  /** `carries` is the suspension that the successor takes over. A line `ends` without one of its own. */
  | { type: 'supersede'; successor: string; overlapUntil?: string; carries?: Act; ends?: true }
  | { type: 'set-renewal'; renewal: Renewal }
  /** An offer is made only `after` the one that its maker saw, so replicas make one between them. */
  | { type: 'offer-renewal'; successor: string; after: string | null }
  | { type: 'take-renewal'; successor: string; carries?: Act }
  | { type: 'retire'; overlapUntil?: string };

export const isRenewing = (command: { type: string }): command is Renewing =>
  ['supersede', 'retire'].includes(command.type) || command.type.endsWith('-renewal');

const MANUAL: Renewal = { renew: 'manual', overlapSeconds: 0 };

/** Otherwise whoever may accept a renewal could lift a suspension with it. */
function assertCarried({ terms, holds, suspension }: Connection, carries: Act | undefined): void {
  if (carries?.time === (holds.includes('owner') ? suspension?.time : undefined)) return;
  const id = terms.connection_id;
  if (carries) throw new HandfastError('connection_state', `${id} has changed. Try again.`);
  const message = `${id} is suspended, and cannot be renewed until it is resumed.`;
  throw new HandfastError('not_permitted', message);
}

export function decideRenewal(connection: Connection, command: Renewing): Events {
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
