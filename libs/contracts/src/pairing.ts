import {
  Acknowledgement,
  Did,
  LeakNotice,
  MAX_INVITATION_LENGTH,
  Notice,
  PairingMessage,
  PairingRequest,
  type Scope,
  Revocation,
  SignedLeakNotice,
  SignedNotice,
  Terms,
} from '@handfast/arp';
import { z } from 'zod';
import {
  Connection,
  ConnectionId,
  Grant,
  IfEarlier,
  OverlapSeconds,
  PlainTerms,
} from './connections.ts';
import { Actor, type Contract } from './contract.ts';
import { CedarWarnings } from './guardrails.ts';
import { Among, pageOf, PageRequest } from './paging.ts';

/** A new policy is tried in a worker thread, and a partner's host is asked several things. */
const timeoutMs = 60_000;

const Fingerprints = z.array(z.string());

/** Who an agent is, and how much of that is proved. */
export const PartyReport = z.object({
  did: z.string(),
  baseUrl: z.string().nullable(),
  name: z.string().nullable().describe('What its card calls it. Anyone can choose any name.'),
  description: z.string().nullable(),
  card: z.enum(['verified', 'unsigned', 'invalid', 'absent']),
  isPrivate: z.literal(true).optional().describe('Only those who may call it can read its card.'),
  fingerprints: Fingerprints,
  owner: z.object({ did: z.string(), fingerprints: Fingerprints }).nullable(),
  representation: z
    .enum(['verified', 'self', 'invalid', 'absent'])
    .describe('Whether its owner vouches for it. `self`: it is its own owner.'),
});
export type PartyReport = z.infer<typeof PartyReport>;

/** What a pair URL says of its agent. */
export interface PairDescription extends PartyReport {
  scopes: Pick<Scope, 'id' | 'label' | 'description' | 'risk' | 'parameters'>[];
}

export const InspectParty = {
  subject: 'policy.v1.party.inspect',
  askedBy: ['ingress'],
  request: z.object({ did: Did }),
  reply: PartyReport,
  timeoutMs,
} satisfies Contract;

export const InboxId = z.string().trim().min(1).max(64);
const OwnerSignature = z.string().max(128);

export const Offer = Grant.extend({
  replaces: ConnectionId.optional().describe(
    'A connection that ends when this one is accepted. What is left out here is kept from it.',
  ),
  afresh: z.boolean().optional().describe('Keep nothing of the connection that this replaces.'),
});

export const ProposeOptions = Offer.extend({
  send: z
    .boolean()
    .default(false)
    .describe("Also put the invitation in the peer's inbox, here or on its own gateway."),
  overlapSeconds: OverlapSeconds.optional(),
  reviewed: z
    .string()
    .max(128)
    .optional()
    .describe("A draft's `digest`. Nothing is signed if the offer now gives other rules."),
  request: InboxId.optional().describe('The request to pair that this answers.'),
  signed: z
    .object({ connectionId: Terms.shape.connection_id, signature: OwnerSignature })
    .optional()
    .describe("For an owner who holds the key: a draft's id, and the signature on its terms."),
});

const between = { subject: z.string(), audience: z.string() };

/** How a message to the partner's gateway fared. Null if none was to be sent. */
export const Delivery = z
  .object({ delivered: z.boolean(), problem: z.string().optional() })
  .nullable();
export type Delivery = z.infer<typeof Delivery>;

const HasRuntime = z.boolean().describe('If not, every call fails until the agent is given one.');

export const DraftConnection = {
  subject: 'policy.v1.connection.draft',
  askedBy: ['ingress'],
  request: Offer.extend(between),
  reply: PlainTerms.extend({
    terms: Terms,
    digest: z.string().describe('Of the policies and obligations, to propose as `reviewed`.'),
    hasRuntime: HasRuntime,
    warnings: CedarWarnings,
  }),
  timeoutMs,
} satisfies Contract;

const Invited = Connection.extend({
  invitation: z.string(),
  isSecret: z
    .boolean()
    .describe('One owner has both agents, so the invitation is as secret as the bearer.'),
});

export const ProposeConnection = {
  subject: 'policy.v1.connection.propose',
  askedBy: ['ingress'],
  request: ProposeOptions.extend({ ...between, actor: Actor }),
  reply: Invited.extend({ delivery: Delivery, hasRuntime: HasRuntime, warnings: CedarWarnings }),
  timeoutMs,
} satisfies Contract;

export const DiscloseInvitation = {
  subject: 'policy.v1.invitation.disclose',
  askedBy: ['ingress'],
  request: z.object({ connectionId: ConnectionId, actor: Actor }),
  reply: Invited,
} satisfies Contract;

export const Review = Connection.extend({
  ...PlainTerms.shape,
  isNewOwner: z
    .boolean()
    .default(false)
    .describe('It renews a connection under a key for which the old one has not vouched.'),
  parties: z.object({ subject: PartyReport, audience: PartyReport }),
});
export type Review = z.infer<typeof Review>;

export const ReviewInvitation = {
  subject: 'policy.v1.invitation.review',
  askedBy: ['ingress'],
  request: z.object({ invitation: z.string() }),
  reply: Review,
  timeoutMs,
} satisfies Contract;

export const InvitationPreview = Connection.pick({
  audience: true,
  purpose: true,
  policies: true,
  obligations: true,
  expires: true,
}).extend({
  ...PlainTerms.shape,
  isOpen: z.boolean().describe('False once it has been accepted, declined or withdrawn.'),
  closedAs: z.enum(['accepted', 'declined', 'withdrawn', 'expired']).nullable(),
  proposer: PartyReport,
});
export type InvitationPreview = z.infer<typeof InvitationPreview>;

/** For anyone who holds an invitation that was made here. */
export const PreviewInvitation = {
  subject: 'policy.v1.invitation.preview',
  askedBy: ['ingress'],
  request: z.object({ invitation: z.string().max(MAX_INVITATION_LENGTH) }),
  reply: InvitationPreview,
} satisfies Contract;

export const AcceptInvitation = {
  subject: 'policy.v1.invitation.accept',
  askedBy: ['ingress'],
  request: z.object({
    invitation: z.string(),
    signature: OwnerSignature.optional(),
    ifEarlier: IfEarlier,
    actor: Actor,
  }),
  reply: Connection.extend({
    bearer: z.string(),
    baseUrl: z.string().nullable(),
    delivery: Delivery,
  }),
  timeoutMs,
} satisfies Contract;

export const DeclineInvitation = {
  subject: 'policy.v1.invitation.decline',
  askedBy: ['ingress'],
  request: z.object({ invitation: z.string(), actor: Actor }),
  reply: Connection,
  timeoutMs,
} satisfies Contract;

/** Takes a countersignature that was pasted back. */
export const CompleteConnection = {
  subject: 'policy.v1.connection.complete',
  askedBy: ['ingress'],
  request: z.object({
    acceptance: z.string(),
    connectionId: ConnectionId.optional().describe(
      'Refuse the acceptance of any other connection.',
    ),
    actor: Actor,
  }),
  reply: Connection,
  timeoutMs,
} satisfies Contract;

/** What anyone posts to a hosted agent's pair URL. */
export const ReceivePairingMessage = {
  subject: 'policy.v1.pairing.receive',
  askedBy: ['ingress'],
  request: z.object({ agent: Did, message: PairingMessage }),
  reply: Acknowledgement,
  timeoutMs,
} satisfies Contract;

export const RequestPairing = {
  subject: 'policy.v1.pairing.request',
  askedBy: ['ingress'],
  request: PairingRequest.extend({ peer: Did, actor: Actor }),
  reply: Acknowledgement,
  timeoutMs,
} satisfies Contract;

export const InboxItem = z.object({
  id: z.string(),
  kind: z.enum(['request', 'invitation']),
  status: z.enum(['waiting', 'answered', 'dismissed']),
  agent: z.string().describe('The hosted agent that it is for.'),
  from: z.string().describe('Proved for an invitation; only claimed for a request.'),
  scopes: z.array(z.string()),
  note: z.string(),
  invitation: z.string().nullable().describe('The one received, or the answer to a request.'),
  receivedAt: z.string(),
  expiresAt: z.string(),
});
export type InboxItem = z.infer<typeof InboxItem>;

/** What a request's status URL says of it. */
export const RequestProgress = InboxItem.pick({ status: true, invitation: true, expiresAt: true });
export type RequestProgress = z.infer<typeof RequestProgress>;

export const FollowRequest = {
  subject: 'policy.v1.pairing.follow',
  askedBy: ['ingress'],
  request: z.object({ statusUrl: z.string().trim().max(2048) }),
  reply: RequestProgress,
  timeoutMs,
} satisfies Contract;

export const InboxQuery = PageRequest.extend({
  agent: z.string().trim().min(1).max(600).optional(),
  kind: InboxItem.shape.kind.optional(),
});

export const ListInbox = {
  subject: 'policy.v1.inbox.list',
  askedBy: ['ingress'],
  request: InboxQuery.extend(Among.shape),
  reply: pageOf(InboxItem),
} satisfies Contract;

export const GetInboxItem = {
  subject: 'policy.v1.inbox.get',
  askedBy: ['ingress'],
  request: z.object({ id: InboxId }),
  reply: InboxItem,
} satisfies Contract;

export const DismissInboxItem = {
  subject: 'policy.v1.inbox.dismiss',
  askedBy: ['ingress'],
  request: z.object({ id: InboxId, actor: Actor }),
  reply: InboxItem,
} satisfies Contract;

/** Signs as the owner of `notice.from`, or else as that agent. Null if we hold neither key. */
export const SignNotice = {
  subject: 'identity.v1.notice.sign',
  askedBy: ['policy'],
  request: z.object({ notice: z.union([Notice, LeakNotice]) }),
  reply: z.object({ notice: z.union([SignedNotice, SignedLeakNotice]).nullable() }),
} satisfies Contract;

/** Adds the agent's retired keys to these revocations, and signs the list likewise. */
export const SignRevocations = {
  subject: 'identity.v1.revocations.sign',
  askedBy: ['policy'],
  request: z.object({ did: z.string(), revocations: z.array(Revocation) }),
  reply: z.object({ body: z.string() }),
} satisfies Contract;
