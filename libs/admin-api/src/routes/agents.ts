import { Compatibility } from '@handfast/arpa';
import {
  AgentDisclosure,
  AgentReference,
  Custody,
  HostedAgent,
  Labels,
  Name,
  pageOf,
  PageRequest,
  Registration,
  RuntimeOptions,
  SETTLING_TIMEOUT_MS,
  Warnings,
} from '@handfast/contracts';
import { z } from 'zod';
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
    input: PageRequest,
    output: pageOf(Agent),
  },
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
