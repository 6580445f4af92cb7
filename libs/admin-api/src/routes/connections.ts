import {
  BearerRotation,
  ChangeConnection,
  type ConnectionChange,
  ConnectionId,
  ConnectionQuery,
  DiscloseBearer,
  DiscloseInvitation,
  GetConnection,
  GetLine,
  ListConnections,
  Renewal,
  RotateConnection,
  SetRenewal,
} from '@handfast/contracts';
import { z } from 'zod';
import { type Forwarded, forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';
import { PAIRING_ROUTES } from './pairing.ts';

const byConnection = z.object({ connectionId: ConnectionId });

function connectionRoute(
  change: ConnectionChange,
  summary: string,
): Forwarded<typeof byConnection, typeof ChangeConnection> {
  return forwardTo(ChangeConnection, {
    method: 'POST',
    path: `/v1/connections/{connectionId}/${change}`,
    summary,
    roles: change === 'suspend' || change === 'revoke' ? ['responder', 'owner'] : ['owner'],
    input: byConnection,
    request: (input) => ({ ...input, change }),
  });
}

export const CONNECTION_ROUTES = {
  ...PAIRING_ROUTES,
  listConnections: forwardTo(ListConnections, {
    method: 'GET',
    path: '/v1/connections',
    summary: 'List the connections: newest first or, with `expiresBefore`, soonest to expire.',
    roles: ['auditor', 'owner'],
    input: ConnectionQuery,
    request: async ({ agent, caller, callee, ...query }, find) => ({
      ...query,
      agent: agent && (await find.didOf(agent)),
      caller: caller && (await find.didOf(caller)),
      callee: callee && (await find.didOf(callee)),
    }),
  }),
  showConnection: forwardTo(GetConnection, {
    method: 'GET',
    path: '/v1/connections/{connectionId}',
    summary: 'Show a connection and its terms.',
    roles: ['auditor', 'approver', 'owner'],
    input: byConnection,
  }),
  showLine: forwardTo(GetLine, {
    method: 'GET',
    path: '/v1/connections/{connectionId}/line',
    summary: "Show where a connection's line stands: what is in force, and which renewals wait.",
    roles: ['auditor', 'owner'],
    input: byConnection,
  }),
  connectionInvitation: forwardTo(DiscloseInvitation, {
    method: 'POST',
    path: '/v1/connections/{connectionId}/invitation',
    summary: "Get a proposed connection's invitation again. If it is secret, that is recorded.",
    roles: ['owner'],
    input: byConnection,
  }),
  connectionToken: forwardTo(DiscloseBearer, {
    method: 'POST',
    path: '/v1/connections/{connectionId}/token',
    summary: "Get a connection's bearer. The disclosure is recorded.",
    roles: ['owner'],
    input: byConnection,
  }),
  setRenewal: forwardTo(SetRenewal, {
    method: 'POST',
    path: '/v1/connections/{connectionId}/renewal',
    summary: "Say whether a line renews itself, or accepts its partner's renewals by itself.",
    roles: ['owner'],
    input: byConnection.extend(Renewal.shape),
  }),
  rotateConnection: forwardTo(RotateConnection, {
    method: 'POST',
    path: '/v1/connections/{connectionId}/rotation',
    summary: 'Replace a bearer on the same terms, and end what the old one has open.',
    roles: ['owner'],
    input: BearerRotation,
  }),
  suspendConnection: connectionRoute('suspend', 'Stop calls on a connection until it is resumed.'),
  resumeConnection: connectionRoute('resume', 'Allow calls on a suspended connection again.'),
  pruneConnection: connectionRoute(
    'prune',
    'End an active connection whose entry is gone. Agreements then apply to its agents.',
  ),
  revokeConnection: connectionRoute('revoke', 'End a connection, or withdraw its invitation.'),
} as const satisfies Record<string, Route>;
