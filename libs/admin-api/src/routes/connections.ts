import {
  Connection,
  ConnectionId,
  ConnectionQuery,
  DiscloseBearer,
  GetConnection,
  pageOf,
} from '@handfast/contracts';
import { z } from 'zod';
import type { Route } from '../route.ts';
import { PAIRING_ROUTES } from './pairing.ts';

const byConnection = z.object({ connectionId: ConnectionId });

function connectionRoute(
  change: string,
  summary: string,
): Route & { input: typeof byConnection; output: typeof Connection } {
  const path = `/v1/connections/{connectionId}/${change}`;
  return {
    method: 'POST',
    path,
    summary,
    roles: ['owner'],
    input: byConnection,
    output: Connection,
  };
}

export const CONNECTION_ROUTES = {
  ...PAIRING_ROUTES,
  listConnections: {
    method: 'GET',
    path: '/v1/connections',
    summary: 'List the connections: newest first or, with `expiresBefore`, soonest to expire.',
    roles: ['auditor', 'owner'],
    input: ConnectionQuery,
    output: pageOf(Connection),
  },
  showConnection: {
    method: 'GET',
    path: '/v1/connections/{connectionId}',
    summary: 'Show a connection and its terms.',
    roles: ['auditor', 'approver', 'owner'],
    input: byConnection,
    output: GetConnection.reply,
  },
  connectionToken: {
    method: 'POST',
    path: '/v1/connections/{connectionId}/token',
    summary: "Get a connection's bearer. The disclosure is recorded.",
    roles: ['owner'],
    input: byConnection,
    output: DiscloseBearer.reply,
  },
  suspendConnection: connectionRoute('suspend', 'Stop calls on a connection until it is resumed.'),
  resumeConnection: connectionRoute('resume', 'Allow calls on a suspended connection again.'),
  revokeConnection: connectionRoute('revoke', 'End a connection, or withdraw its invitation.'),
} as const satisfies Record<string, Route>;
