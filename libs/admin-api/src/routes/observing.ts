import {
  AgentReference,
  ListObserved,
  ObserveAgent,
  ObservingOptions,
  PageRequest,
  StopObserving,
  SuggestAgreements,
} from '@handfast/contracts';
import { z } from 'zod';
import { forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

const byAgent = z.object({ agent: AgentReference });

export const OBSERVING_ROUTES = {
  observeAgent: forwardTo(ObserveAgent, {
    method: 'POST',
    path: '/v1/agents/{agent}/observe',
    summary: 'For a time, deliver and record the calls that lack a credential or a connection.',
    input: byAgent.extend(ObservingOptions.shape),
    request: async (input, find) => ({ ...input, agent: (await find.hosted(input.agent)).did }),
  }),
  stopObserving: forwardTo(StopObserving, {
    method: 'POST',
    path: '/v1/agents/{agent}/enforce',
    summary: 'Stop observing an agent, and end the observed calls that are running.',
    roles: ['responder', 'owner'],
    input: byAgent,
    request: (input, find) => find.withDid(input),
  }),
  listObserved: forwardTo(ListObserved, {
    method: 'GET',
    path: '/v1/observed-agents',
    summary: 'List the agents that are being observed.',
    roles: ['auditor', 'owner'],
    input: PageRequest.extend({ agent: AgentReference.optional() }),
    request: (input, find) => find.withDid(input),
  }),
  suggestAgreements: forwardTo(SuggestAgreements, {
    method: 'GET',
    path: '/v1/suggested-agreements',
    summary: 'Write the agreements that would cover the observed calls.',
    roles: ['auditor', 'owner'],
    input: SuggestAgreements.request
      .pick({ from: true })
      .extend({ agent: AgentReference.optional().describe('Only the calls to it.') }),
    async request({ agent, from, among, owners }, find) {
      return { from, owners, among: agent ? [(await find.hosted(agent)).did] : among };
    },
    timeoutMs: SuggestAgreements.timeoutMs,
  }),
} as const satisfies Record<string, Route>;
