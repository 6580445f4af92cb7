import { AgentReference, FREEZING_TIMEOUT_MS, Name } from '@handfast/contracts';
import { z } from 'zod';
import type { Route } from '../route.ts';

const FREEZING = {
  method: 'POST',
  input: z.object({
    owner: Name.optional(),
    partner: AgentReference.optional().describe('An agent, or the DID of an owner elsewhere.'),
  }),
  output: z.object({
    agents: z.array(z.string()).describe('The names of those whose status this changed.'),
    connections: z.array(z.string()).describe('The ids of those that this suspended or resumed.'),
  }),
  timeoutMs: FREEZING_TIMEOUT_MS,
} as const;

export const FREEZE_ROUTES = {
  listFreezes: {
    method: 'GET',
    path: '/v1/freezes',
    summary: 'List the owners and partners that are frozen.',
    roles: ['auditor'],
    input: z.object({}),
    output: z.object({ owners: z.array(z.string()), partners: z.array(z.string()) }),
  },
  freeze: {
    ...FREEZING,
    path: '/v1/freeze',
    summary:
      "Suspend all of an owner's agents, or all connections with a partner, and any to come.",
    roles: ['responder'],
  },
  unfreeze: {
    ...FREEZING,
    path: '/v1/unfreeze',
    summary: 'Lift the suspensions that a freeze made, and no others.',
  },
} as const satisfies Record<string, Route>;
