import {
  AgentReference,
  HostedAgent,
  pageOf,
  PageRequest,
  RuntimeHealth,
  RuntimeSummary,
} from '@handfast/contracts';
import { z } from 'zod';
import type { Route } from '../route.ts';

const Runtime = HostedAgent.pick({ name: true, did: true, upstream: true }).extend({
  ...HostedAgent.shape.runtime.unwrap().shape,
  ...RuntimeHealth.shape,
});

export const RUNTIME_ROUTES = {
  listRuntimes: {
    method: 'GET',
    path: '/v1/runtimes',
    summary: "List the hosted agents' runtimes, with their health.",
    roles: ['auditor', 'owner'],
    input: PageRequest.extend({
      kind: RuntimeSummary.shape.kind.optional(),
      status: RuntimeHealth.shape.status.optional(),
    }),
    output: pageOf(Runtime),
  },
  showRuntime: {
    method: 'GET',
    path: '/v1/runtimes/{agent}',
    summary: "Show an agent's runtime, with its health.",
    roles: ['auditor', 'owner'],
    input: z.object({ agent: AgentReference }),
    output: Runtime,
  },
} as const satisfies Record<string, Route>;
