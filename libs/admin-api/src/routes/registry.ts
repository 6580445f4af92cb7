import { PublicationProjection, RegistrationStatus, TransitionDetails } from '@handfast/arpa';
import {
  AgentReference,
  ListObservations,
  ListPublications,
  ListRegistryEvents,
  PublicationQuery,
  PublishRequest,
  Registration,
  RegistryEventQuery,
  ResolveAgent,
  SearchPublications,
  SearchQuery,
  TransferAgent,
  WithdrawPublication,
} from '@handfast/contracts';
import type { Route } from '../route.ts';

/** Each sees what its key may see on the public routes. */
const READERS = ['auditor', 'owner', 'publisher', 'reader'] as const;

const transition = TransitionDetails.extend({ agent: AgentReference });

function lifecycleRoute(
  change: string,
  summary: string,
  roles: Route['roles'] = [],
): Route & { input: typeof transition; output: typeof Registration } {
  const path = `/v1/registry/agents/{agent}/${change}`;
  return { method: 'POST', path, summary, roles, input: transition, output: Registration };
}

export const REGISTRY_ROUTES = {
  publishCard: {
    method: 'POST',
    path: '/v1/registry/publications',
    summary: 'Publish a card, fetched from its URL or supplied.',
    roles: ['publisher'],
    input: PublishRequest,
    output: PublicationProjection,
  },
  withdrawPublication: {
    method: 'POST',
    path: '/v1/registry/publications/{id}/withdraw',
    summary: 'Hide a publication, and those that it replaced, from all but operators.',
    roles: ['publisher'],
    input: WithdrawPublication.request.pick({ id: true }),
    output: PublicationProjection,
  },
  listPublications: {
    method: 'GET',
    path: '/v1/registry/agents',
    summary: 'List the publications in the registry.',
    roles: READERS,
    input: PublicationQuery,
    output: ListPublications.reply,
  },
  searchPublications: {
    method: 'GET',
    path: '/v1/registry/search',
    summary: 'Search the current publications, with their names, signatures and warnings.',
    roles: READERS,
    input: SearchQuery,
    output: SearchPublications.reply,
  },
  resolveAgent: {
    method: 'GET',
    path: '/v1/registry/agents/{agent}',
    summary: "Show an agent's records, status and publications, now or at a past time.",
    roles: READERS,
    input: ResolveAgent.request.omit({ viewer: true }),
    output: ResolveAgent.reply,
  },
  listObservations: {
    method: 'GET',
    path: '/v1/registry/agents/{agent}/history',
    summary: "List an agent's cards, newest first, with what changed in each.",
    roles: READERS,
    input: ListObservations.request.omit({ viewer: true }),
    output: ListObservations.reply,
  },
  listRegistryEvents: {
    method: 'GET',
    path: '/v1/registry/events',
    summary: "List the registry's events, oldest first.",
    roles: READERS,
    input: RegistryEventQuery,
    output: ListRegistryEvents.reply,
  },
  suspendAgent: lifecycleRoute('suspend', 'Stop calls to and from an agent until it is restored.'),
  restoreAgent: lifecycleRoute('restore', 'Make an agent active.'),
  revokeAgent: lifecycleRoute(
    'revoke',
    "Withdraw an agent's authority. Restoring it needs a basis.",
  ),
  retireAgent: lifecycleRoute('retire', 'Take an agent out of service for good.', ['publisher']),
  setAgentStatus: {
    ...lifecycleRoute('status', 'Make any move that the lifecycle table allows.', ['publisher']),
    input: transition.extend({ status: RegistrationStatus }),
  },
  transferAgent: {
    method: 'POST',
    path: '/v1/registry/agents/{agent}/transfer',
    summary: 'Give an agent to another publisher.',
    input: TransferAgent.request.omit({ actor: true }),
    output: TransferAgent.reply,
  },
} as const satisfies Record<string, Route>;
