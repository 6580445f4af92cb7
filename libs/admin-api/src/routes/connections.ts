import {
  AcceptInvitation,
  AgentReference,
  Connection,
  ConnectionId,
  DiscloseBearer,
  Grant,
  pageOf,
  PageRequest,
  ProposeConnection,
} from '@handfast/contracts';
import { z } from 'zod';
import type { Route } from '../route.ts';

const byConnection = z.object({ connectionId: ConnectionId });
const invitation = z.object({ invitation: z.string() });

function connectionRoute(
  change: string,
  summary: string,
): Route & { input: typeof byConnection; output: typeof Connection } {
  const path = `/v1/connections/{connectionId}/${change}`;
  return { method: 'POST', path, summary, input: byConnection, output: Connection };
}

export const CONNECTION_ROUTES = {
  proposeConnection: {
    method: 'POST',
    path: '/v1/connections',
    summary: 'Sign the terms on which a peer may call an agent, and get the invitation.',
    input: Grant.extend({ agent: AgentReference, peer: AgentReference }),
    output: ProposeConnection.reply,
  },
  reviewInvitation: {
    method: 'POST',
    path: '/v1/invitations/review',
    summary: 'Check an invitation and show its terms, without accepting it.',
    input: invitation,
    output: Connection,
  },
  acceptInvitation: {
    method: 'POST',
    path: '/v1/invitations/accept',
    summary: "Countersign an invitation as the peer's owner, and get the bearer.",
    input: invitation,
    output: AcceptInvitation.reply,
  },
  listConnections: {
    method: 'GET',
    path: '/v1/connections',
    summary: 'List the connections, newest first.',
    input: PageRequest,
    output: pageOf(Connection),
  },
  showConnection: {
    method: 'GET',
    path: '/v1/connections/{connectionId}',
    summary: 'Show a connection and its terms.',
    input: byConnection,
    output: Connection,
  },
  connectionToken: {
    method: 'POST',
    path: '/v1/connections/{connectionId}/token',
    summary: "Get a connection's bearer. The disclosure is recorded.",
    input: byConnection,
    output: DiscloseBearer.reply,
  },
  suspendConnection: connectionRoute('suspend', 'Stop calls on a connection until it is resumed.'),
  resumeConnection: connectionRoute('resume', 'Allow calls on a suspended connection again.'),
  revokeConnection: connectionRoute('revoke', 'End a connection, or withdraw its invitation.'),
} as const satisfies Record<string, Route>;
