import {
  AcceptInvitation,
  AddHolderSignatures,
  AgentKeys,
  AgentReference,
  CompleteConnection,
  DeclineInvitation,
  DismissInboxItem,
  DraftConnection,
  FollowRequest,
  GetAgentKeys,
  HolderSignatures,
  InboxId,
  InboxItem,
  InboxQuery,
  InspectParty,
  Offer,
  pageOf,
  ProposeConnection,
  ProposeOptions,
  RequestPairing,
  ReviewInvitation,
  Rotation,
} from '@handfast/contracts';
import { z } from 'zod';
import { forwardTo, type Finder } from '../forward.ts';
import type { Route } from '../route.ts';

const between = { agent: AgentReference, peer: AgentReference };
const invitation = z.object({ invitation: z.string() });
const byAgent = z.object({ agent: AgentReference });
const byItem = z.object({ id: InboxId });

async function withParties<Input extends { agent: string; peer: string }>(
  input: Input,
  find: Finder,
): Promise<Input & { subject: string; audience: string }> {
  return {
    ...input,
    subject: await find.didOf(input.agent),
    audience: await find.didOf(input.peer),
  };
}

export const PAIRING_ROUTES = {
  proposeConnection: forwardTo(ProposeConnection, {
    method: 'POST',
    path: '/v1/connections',
    summary: 'Sign the terms on which a peer may call an agent, and get the invitation.',
    roles: ['owner'],
    input: ProposeOptions.extend(between),
    request: withParties,
  }),
  draftConnection: forwardTo(DraftConnection, {
    method: 'POST',
    path: '/v1/connection-drafts',
    summary:
      'Get the terms that an offer gives, for an owner who holds the key. Nothing is stored.',
    roles: ['owner'],
    input: Offer.extend(between),
    request: withParties,
  }),
  reviewInvitation: forwardTo(ReviewInvitation, {
    method: 'POST',
    path: '/v1/invitations/review',
    summary: 'Check an invitation, and show its terms and its two parties. Nothing is stored.',
    roles: ['auditor', 'owner'],
    input: invitation,
  }),
  acceptInvitation: forwardTo(AcceptInvitation, {
    method: 'POST',
    path: '/v1/invitations/accept',
    summary:
      "Countersign an invitation as the peer's owner, tell its proposer, and get the bearer.",
    roles: ['owner'],
    input: AcceptInvitation.request.omit({ actor: true }),
  }),
  declineInvitation: forwardTo(DeclineInvitation, {
    method: 'POST',
    path: '/v1/invitations/decline',
    summary: 'Refuse an invitation for good, and tell its proposer.',
    roles: ['owner'],
    input: invitation,
  }),
  completeConnection: forwardTo(CompleteConnection, {
    method: 'POST',
    path: '/v1/invitations/complete',
    summary:
      'Take a countersignature that came back by hand: a bearer, or a countersigned proposal.',
    roles: ['owner'],
    input: CompleteConnection.request.omit({ actor: true }),
  }),
  inspectParty: forwardTo(InspectParty, {
    method: 'GET',
    path: '/v1/parties/{did}',
    summary: "Show who an agent is, its keys' fingerprints, and whether its card and owner verify.",
    roles: ['auditor', 'owner'],
    input: InspectParty.request,
  }),
  requestPairing: forwardTo(RequestPairing, {
    method: 'POST',
    path: '/v1/pairing-requests',
    summary: "Ask a peer's owner for an invitation.",
    roles: ['owner'],
    input: RequestPairing.request.omit({ from: true, actor: true }).extend(between),
    request: async ({ agent, peer, ...rest }, find) => ({
      ...rest,
      from: await find.didOf(agent),
      peer: await find.didOf(peer),
    }),
  }),
  followRequest: forwardTo(FollowRequest, {
    method: 'POST',
    path: '/v1/pairing-requests/follow',
    summary: 'Read the answer to a request to pair, from its status URL.',
    roles: ['owner'],
    input: FollowRequest.request,
  }),
  listInbox: {
    method: 'GET',
    path: '/v1/pairing-inbox',
    summary: 'List the requests and invitations that wait for an owner, newest first.',
    roles: ['auditor', 'owner'],
    input: InboxQuery,
    output: pageOf(InboxItem),
  },
  showInboxItem: {
    method: 'GET',
    path: '/v1/pairing-inbox/{id}',
    summary: 'Show a request or an invitation.',
    roles: ['auditor', 'owner'],
    input: byItem,
    output: InboxItem,
  },
  dismissInboxItem: forwardTo(DismissInboxItem, {
    method: 'POST',
    path: '/v1/pairing-inbox/{id}/dismiss',
    summary: 'Take a request or an invitation out of the inbox. Nothing is sent.',
    roles: ['responder', 'owner'],
    input: byItem,
  }),
  showAgentKeys: forwardTo(GetAgentKeys, {
    method: 'GET',
    path: '/v1/agents/{agent}/keys',
    summary: "Show an agent's keys and its owner's, and who holds each.",
    roles: ['auditor', 'owner'],
    input: byAgent,
    request: async ({ agent }, find) => ({ did: await find.didOf(agent) }),
  }),
  rotateAgentKey: {
    method: 'POST',
    path: '/v1/agents/{agent}/keys/rotate',
    summary: "Replace an agent's key. The old one stays valid for the overlap.",
    roles: ['owner'],
    input: byAgent.extend(Rotation.shape),
    output: AgentKeys,
  },
  addHolderSignatures: {
    method: 'POST',
    path: '/v1/agents/{agent}/signatures',
    summary: 'Publish what an owner has signed with keys that the gateway does not hold.',
    roles: ['owner'],
    input: byAgent.extend(HolderSignatures.shape),
    output: AddHolderSignatures.reply,
  },
} as const satisfies Record<string, Route>;
