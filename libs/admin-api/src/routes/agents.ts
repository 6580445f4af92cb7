import { Compatibility } from '@handfast/arpa';
import {
  AgentDisclosure,
  AgentFilter,
  AgentReference,
  Custody,
  HostedAgent,
  Labels,
  ListOwners,
  Name,
  OwnerQuery,
  pageOf,
  PageRequest,
  Registration,
  RuntimeHealth,
  RuntimeOptions,
  SETTLING_TIMEOUT_MS,
  Warnings,
} from '@handfast/contracts';
import { z } from 'zod';
import { forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

const Agent = HostedAgent.extend({
  agentId: z.string(),
  ...Registration.pick({ status: true, pruned: true }).shape,
});
const byAgent = z.object({ agent: AgentReference });

export const AGENT_ROUTES = {
  addAgent: {
    method: 'POST',
    path: '/v1/agents',
    summary: 'Give an agent an identity. Repeating the same request changes nothing.',
    roles: ['owner'],
    input: z.object({
      name: Name,
      ...RuntimeOptions.shape,
      owner: Name.optional().describe('By default, an owner with the name of the agent.'),
      labels: Labels.optional(),
      disclosure: AgentDisclosure.optional(),
      ...Custody.shape,
    }),
    output: Agent.extend({ warnings: Warnings }),
  },
  listAgents: {
    method: 'GET',
    path: '/v1/agents',
    summary: 'List the hosted agents.',
    roles: ['auditor', 'owner'],
    input: PageRequest.extend({
      ...AgentFilter.shape,
      health: z
        .enum(['any', ...RuntimeHealth.shape.status.options])
        .optional()
        .describe("Give each runtime's health too and, unless it is `any`, keep only those."),
    }),
    output: pageOf(Agent.extend({ health: RuntimeHealth.optional() })),
  },
  listOwners: forwardTo(ListOwners, {
    method: 'GET',
    path: '/v1/owners',
    summary: 'List the owners that have agents, with how many each has.',
    roles: ['auditor', 'owner'],
    input: OwnerQuery,
  }),
  showAgent: {
    method: 'GET',
    path: '/v1/agents/{agent}',
    summary: 'Show a hosted agent.',
    roles: ['auditor', 'owner'],
    input: byAgent,
    output: Agent,
  },
  labelAgent: {
    method: 'POST',
    path: '/v1/agents/{agent}/labels',
    summary: "Replace an agent's labels. Calls under an agreement that it leaves are stopped.",
    roles: ['owner'],
    input: byAgent.extend({ labels: Labels }),
    output: Agent,
    timeoutMs: SETTLING_TIMEOUT_MS,
  },
  refreshAgent: {
    method: 'POST',
    path: '/v1/agents/{agent}/refresh',
    summary: "Change what is given, read the runtime's card again, and sign ours anew.",
    roles: ['owner'],
    input: byAgent.extend({
      ...RuntimeOptions.shape,
      disclosure: AgentDisclosure.optional(),
      dryRun: z.boolean().optional().describe('Answer as if it were done, and change nothing.'),
    }),
    output: Agent.extend({
      warnings: Warnings,
      compatibility: Compatibility.optional().describe('How the card changes, if it does.'),
    }),
  },
} as const satisfies Record<string, Route>;
