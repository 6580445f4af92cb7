import { isOperator, RegistrationStatus, TransitionDetails, type Viewer } from '@handfast/arpa';
import {
  AgentReference,
  type Among,
  ChangeStatus,
  GetStanding,
  GetVisibleSnapshot,
  ListObservations,
  ListPublications,
  ListRegistryEvents,
  PublicationQuery,
  PublishCard,
  PublishRequest,
  RegistryEventQuery,
  ResolveAgent,
  SearchPublications,
  SearchQuery,
  TransferAgent,
  WithdrawPublication,
} from '@handfast/contracts';
import { type Forwarded, forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

/** Each sees what its key may see on the public routes. */
const READERS = ['auditor', 'owner', 'publisher', 'reader'] as const;

/** An owner also sees its own private agents. */
const withOwned = <Input extends Among>(
  input: Input,
  viewer: NonNullable<Viewer>,
): Input & { viewer: Viewer } => ({
  ...input,
  viewer: { ...viewer, owned: input.among },
});

const transition = TransitionDetails.extend({ agent: AgentReference });

function lifecycleRoute(
  change: string,
  status: RegistrationStatus,
  summary: string,
  roles: Route['roles'] = [],
): Forwarded<typeof transition, typeof ChangeStatus> {
  return forwardTo(ChangeStatus, {
    method: 'POST',
    path: `/v1/registry/agents/{agent}/${change}`,
    summary,
    roles,
    input: transition,
    request: (input, _, writer) => ({ ...input, status, writer }),
  });
}

export const REGISTRY_ROUTES = {
  publishCard: forwardTo(PublishCard, {
    method: 'POST',
    path: '/v1/registry/publications',
    summary: 'Publish a card, fetched from its URL or supplied.',
    roles: ['publisher'],
    input: PublishRequest,
    request: (input, _, writer) => ({ ...input, writer }),
  }),
  withdrawPublication: forwardTo(WithdrawPublication, {
    method: 'POST',
    path: '/v1/registry/publications/{id}/withdraw',
    summary: 'Hide a publication, and those that it replaced, from all but operators.',
    roles: ['responder', 'publisher'],
    input: WithdrawPublication.request.pick({ id: true }),
    request: (input, _, writer) => ({ ...input, writer }),
  }),
  listPublications: forwardTo(ListPublications, {
    method: 'GET',
    path: '/v1/registry/agents',
    summary: 'List the publications in the registry.',
    roles: READERS,
    input: PublicationQuery,
    request: (input, _, viewer) => ({ ...input, viewer }),
  }),
  searchPublications: forwardTo(SearchPublications, {
    method: 'GET',
    path: '/v1/registry/search',
    summary: 'Search the current publications, with their names, signatures and warnings.',
    roles: READERS,
    input: SearchQuery,
    request: (input, _, viewer) => ({ ...input, viewer }),
  }),
  resolveAgent: forwardTo(ResolveAgent, {
    method: 'GET',
    path: '/v1/registry/agents/{agent}',
    summary: "Show an agent's records, status and publications, now or at a past time.",
    roles: READERS,
    input: ResolveAgent.request.omit({ viewer: true }),
    request: (input, _, viewer) => withOwned(input, viewer),
  }),
  listObservations: forwardTo(ListObservations, {
    method: 'GET',
    path: '/v1/registry/agents/{agent}/history',
    summary: "List an agent's cards, newest first, with what changed in each.",
    roles: READERS,
    input: ListObservations.request.omit({ viewer: true }),
    request: (input, _, viewer) => withOwned(input, viewer),
  }),
  showSnapshot: forwardTo(GetVisibleSnapshot, {
    method: 'GET',
    path: '/v1/registry/snapshots/{digest}',
    summary: 'Get the bytes of a card that was published.',
    roles: READERS,
    input: GetVisibleSnapshot.request.omit({ viewer: true }),
    request: (input, _, viewer) => withOwned(input, viewer),
  }),
  showStanding: forwardTo(GetStanding, {
    method: 'GET',
    path: '/v1/registry/agents/{agent}/standing',
    summary: 'Show why an agent has its status, and whom its grants let it call.',
    roles: ['auditor', 'owner'],
    input: GetStanding.request.pick({ agent: true }),
    request: ({ agent }, _, viewer) => ({ agent, withBasis: isOperator(viewer) }),
  }),
  listRegistryEvents: forwardTo(ListRegistryEvents, {
    method: 'GET',
    path: '/v1/registry/events',
    summary: "List the registry's events, oldest first.",
    roles: READERS,
    input: RegistryEventQuery,
    request: (input, _, viewer) => ({ ...input, viewer }),
  }),
  suspendAgent: lifecycleRoute(
    'suspend',
    'suspended',
    'Stop calls to and from an agent until it is restored.',
    ['responder'],
  ),
  restoreAgent: lifecycleRoute('restore', 'active', 'Make an agent active.'),
  revokeAgent: lifecycleRoute(
    'revoke',
    'revoked',
    "Withdraw an agent's authority. Restoring it needs a basis.",
    ['responder'],
  ),
  retireAgent: lifecycleRoute('retire', 'retired', 'Take an agent out of service for good.', [
    'publisher',
  ]),
  setAgentStatus: forwardTo(ChangeStatus, {
    method: 'POST',
    path: '/v1/registry/agents/{agent}/status',
    summary: 'Make any move that the lifecycle table allows.',
    roles: ['responder', 'publisher'],
    input: transition.extend({ status: RegistrationStatus }),
    request: (input, _, writer) => ({ ...input, writer }),
  }),
  transferAgent: forwardTo(TransferAgent, {
    method: 'POST',
    path: '/v1/registry/agents/{agent}/transfer',
    summary: 'Give an agent to another publisher.',
    input: TransferAgent.request.omit({ actor: true }),
  }),
} as const satisfies Record<string, Route>;
