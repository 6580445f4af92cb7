import {
  AgentReference,
  ListPublications,
  PublicationQuery,
  Registration,
  ResolveAgent,
} from '@handfast/contracts';
import { z } from 'zod';
import type { Route } from '../route.ts';

const byAgent = z.object({ agent: AgentReference });

function lifecycleRoute(
  change: string,
  summary: string,
): Route & { input: typeof byAgent; output: typeof Registration } {
  const path = `/v1/registry/agents/{agent}/${change}`;
  return { method: 'POST', path, summary, input: byAgent, output: Registration };
}

export const REGISTRY_ROUTES = {
  listPublications: {
    method: 'GET',
    path: '/v1/registry/agents',
    summary: 'List the publications in the registry.',
    input: PublicationQuery,
    output: ListPublications.reply,
  },
  resolveAgent: {
    method: 'GET',
    path: '/v1/registry/agents/{agent}',
    summary: "Show an agent's records, status and publications.",
    input: byAgent,
    output: ResolveAgent.reply,
  },
  suspendAgent: lifecycleRoute('suspend', 'Stop calls to and from an agent until it is restored.'),
  restoreAgent: lifecycleRoute('restore', "Lift an agent's suspension."),
  revokeAgent: lifecycleRoute('revoke', "Withdraw an agent's authority for good."),
  retireAgent: lifecycleRoute('retire', 'Take an agent out of service for good.'),
} as const satisfies Record<string, Route>;
