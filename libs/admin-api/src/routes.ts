import {
  AcceptInvitation,
  AgentReference,
  AuditQuery,
  Connection,
  ConnectionId,
  DiscloseBearer,
  Explanation,
  Grant,
  HostedAgent,
  ListPublications,
  ListRecords,
  Name,
  PageRequest,
  pageOf,
  ProposeConnection,
  PublicationQuery,
  Registration,
  ResolveAgent,
  UpstreamUrl,
} from '@handfast/contracts';
import { z } from 'zod';

export type Role = 'admin';

/**
 * One route of the admin API. The server, the CLI and the OpenAPI document all come from it.
 * Members of `input` that `path` names travel in the path; the others in the query of a GET, or the
 * JSON body of a POST.
 */
export interface Route {
  method: 'GET' | 'POST';
  path: string;
  summary: string;
  role: Role;
  input: z.ZodObject;
  output: z.ZodType;
}

export type ArgumentsOf<R extends Route> = z.input<R['input']>;
export type InputOf<R extends Route> = z.output<R['input']>;
export type OutputOf<R extends Route> = z.output<R['output']>;

export function pathParametersOf(route: Route): string[] {
  return route.path.match(/(?<=\{)\w+/g) ?? [];
}

export const ErrorBody = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

const Agent = HostedAgent.extend({ agentId: z.string(), status: Registration.shape.status });
const byAgent = z.object({ agent: AgentReference });
const byConnection = z.object({ connectionId: ConnectionId });
const invitation = z.object({ invitation: z.string() });

function connectionRoute(
  change: string,
  summary: string,
): Route & { input: typeof byConnection; output: typeof Connection } {
  const path = `/v1/connections/{connectionId}/${change}`;
  return { method: 'POST', path, summary, role: 'admin', input: byConnection, output: Connection };
}

function lifecycleRoute(
  change: string,
  summary: string,
): Route & { input: typeof byAgent; output: typeof Registration } {
  const path = `/v1/registry/agents/{agent}/${change}`;
  return { method: 'POST', path, summary, role: 'admin', input: byAgent, output: Registration };
}

export const ROUTES = {
  addAgent: {
    method: 'POST',
    path: '/v1/agents',
    summary: 'Give an agent an identity. Repeating the same request changes nothing.',
    role: 'admin',
    input: z.object({
      name: Name,
      upstream: UpstreamUrl.optional().describe("An A2A agent's base, endpoint or card URL."),
      owner: Name.optional().describe('By default, an owner with the name of the agent.'),
    }),
    output: Agent,
  },
  listAgents: {
    method: 'GET',
    path: '/v1/agents',
    summary: 'List the hosted agents.',
    role: 'admin',
    input: PageRequest,
    output: pageOf(Agent),
  },
  showAgent: {
    method: 'GET',
    path: '/v1/agents/{agent}',
    summary: 'Show a hosted agent.',
    role: 'admin',
    input: byAgent,
    output: Agent,
  },
  refreshAgent: {
    method: 'POST',
    path: '/v1/agents/{agent}/refresh',
    summary: "Read the runtime's card again, from a new address if given, and sign ours anew.",
    role: 'admin',
    input: byAgent.extend({ upstream: UpstreamUrl.optional() }),
    output: Agent,
  },
  proposeConnection: {
    method: 'POST',
    path: '/v1/connections',
    summary: 'Sign the terms on which a peer may call an agent, and get the invitation.',
    role: 'admin',
    input: Grant.extend({ agent: AgentReference, peer: AgentReference }),
    output: ProposeConnection.reply,
  },
  reviewInvitation: {
    method: 'POST',
    path: '/v1/invitations/review',
    summary: 'Check an invitation and show its terms, without accepting it.',
    role: 'admin',
    input: invitation,
    output: Connection,
  },
  acceptInvitation: {
    method: 'POST',
    path: '/v1/invitations/accept',
    summary: "Countersign an invitation as the peer's owner, and get the bearer.",
    role: 'admin',
    input: invitation,
    output: AcceptInvitation.reply,
  },
  listConnections: {
    method: 'GET',
    path: '/v1/connections',
    summary: 'List the connections, newest first.',
    role: 'admin',
    input: PageRequest,
    output: pageOf(Connection),
  },
  showConnection: {
    method: 'GET',
    path: '/v1/connections/{connectionId}',
    summary: 'Show a connection and its terms.',
    role: 'admin',
    input: byConnection,
    output: Connection,
  },
  connectionToken: {
    method: 'POST',
    path: '/v1/connections/{connectionId}/token',
    summary: "Get a connection's bearer. The disclosure is recorded.",
    role: 'admin',
    input: byConnection,
    output: DiscloseBearer.reply,
  },
  suspendConnection: connectionRoute('suspend', 'Stop calls on a connection until it is resumed.'),
  resumeConnection: connectionRoute('resume', 'Allow calls on a suspended connection again.'),
  revokeConnection: connectionRoute('revoke', 'End a connection, or withdraw its invitation.'),
  listPublications: {
    method: 'GET',
    path: '/v1/registry/agents',
    summary: 'List the publications in the registry.',
    role: 'admin',
    input: PublicationQuery,
    output: ListPublications.reply,
  },
  resolveAgent: {
    method: 'GET',
    path: '/v1/registry/agents/{agent}',
    summary: "Show an agent's records, status and publications.",
    role: 'admin',
    input: byAgent,
    output: ResolveAgent.reply,
  },
  suspendAgent: lifecycleRoute('suspend', 'Stop calls to and from an agent until it is restored.'),
  restoreAgent: lifecycleRoute('restore', "Lift an agent's suspension."),
  revokeAgent: lifecycleRoute('revoke', "Withdraw an agent's authority for good."),
  retireAgent: lifecycleRoute('retire', 'Take an agent out of service for good.'),
  listRecords: {
    method: 'GET',
    path: '/v1/audit/records',
    summary: 'List the audit records, newest first.',
    role: 'admin',
    input: AuditQuery,
    output: ListRecords.reply,
  },
  explainDecision: {
    method: 'GET',
    path: '/v1/audit/decisions/{id}',
    summary: 'Show the rules and inputs behind a decision.',
    role: 'admin',
    input: z.object({ id: z.string().trim().toLowerCase().min(1).max(128) }),
    output: Explanation,
  },
} as const satisfies Record<string, Route>;
