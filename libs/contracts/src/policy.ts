import { Message } from '@handfast/a2a';
import { Obligation, ScopeSelection } from '@handfast/arp';
import { ConnectionStatus, Decision, DecisionInputs } from '@handfast/decision';
import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';
import { PageRequest, pageOf } from './paging.ts';

/**
 * An allow is good for this long, counted by the asker from before it asked. Whatever stops calls
 * returns only when this much time has passed, so no clocks need to agree.
 */
export const ALLOW_LIFETIME_MS = 1_000;

export const ConnectionId = z.string().trim().min(1).max(128);

export const Connection = z.object({
  connectionId: z.string(),
  status: z.enum([...ConnectionStatus.options, 'expired']),
  /** The agent that may be called. */
  subject: z.string(),
  /** The agent that may call it. */
  audience: z.string(),
  /** The subject's owner. */
  issuer: z.string(),
  purpose: z.string(),
  policies: z.array(z.string()),
  obligations: z.array(Obligation),
  expires: z.string(),
  createdAt: z.string(),
});
export type Connection = z.infer<typeof Connection>;

export const Grant = z.object({
  purpose: z.string().trim().min(1).max(500).optional(),
  scopes: z.array(ScopeSelection).max(64).default([]),
  policy: z
    .string()
    // The same rules give the same terms, whichever editor saved them.
    .overwrite((text) => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'))
    .optional()
    .describe("The owner's own Cedar."),
  obligations: z.array(Obligation).max(64).default([]),
  expiresAt: z.iso.datetime({ offset: true }).optional().describe('In 30 days, if left out.'),
});

/** A new policy is tried in a worker thread, for which it may have to queue. */
const PAIRING_TIMEOUT_MS = 30_000;

export const ProposeConnection = {
  subject: 'policy.v1.connection.propose',
  request: Grant.extend({ subject: z.string(), audience: z.string(), actor: Actor }),
  reply: Connection.extend({ invitation: z.string() }),
  timeoutMs: PAIRING_TIMEOUT_MS,
} satisfies Contract;

export const ReviewInvitation = {
  subject: 'policy.v1.invitation.review',
  request: z.object({ invitation: z.string() }),
  reply: Connection,
  timeoutMs: PAIRING_TIMEOUT_MS,
} satisfies Contract;

export const AcceptInvitation = {
  subject: 'policy.v1.invitation.accept',
  request: z.object({ invitation: z.string(), actor: Actor }),
  reply: Connection.extend({ bearer: z.string() }),
  timeoutMs: PAIRING_TIMEOUT_MS,
} satisfies Contract;

export const ConnectionChange = z.enum(['suspend', 'resume', 'revoke']);
export type ConnectionChange = z.infer<typeof ConnectionChange>;

export const ChangeConnection = {
  subject: 'policy.v1.connection.change',
  request: z.object({ connectionId: ConnectionId, change: ConnectionChange, actor: Actor }),
  reply: Connection,
} satisfies Contract;

export const GetConnection = {
  subject: 'policy.v1.connection.get',
  request: z.object({ connectionId: ConnectionId }),
  reply: Connection,
} satisfies Contract;

export const ListConnections = {
  subject: 'policy.v1.connection.list',
  request: PageRequest,
  reply: pageOf(Connection),
} satisfies Contract;

export const DiscloseBearer = {
  subject: 'policy.v1.bearer.disclose',
  request: z.object({ connectionId: ConnectionId, actor: Actor }),
  reply: Connection.extend({ bearer: z.string() }),
} satisfies Contract;

export const Credentials = z.object({ callee: z.string(), bearer: z.string().optional() });
export type Credentials = z.infer<typeof Credentials>;

/** Whose call it is. A task belongs to its connection and its callee, which fixes the direction. */
export const Access = z.object({
  connectionId: z.string(),
  caller: z.string(),
  callee: z.string(),
});
export type Access = z.infer<typeof Access>;

export const Refusal = Decision.pick({ reason: true, authority: true }).extend({
  recordId: z.string(),
});
export type Refusal = z.infer<typeof Refusal>;

/** Decides a message and commits the decision, whose id is that of the audit record. */
export const DecideCall = {
  subject: 'policy.v1.call.decide',
  request: Credentials.extend({ taskId: z.string(), message: Message }),
  reply: z.discriminatedUnion('decision', [
    z.object({
      decision: z.literal('allow'),
      access: Access,
      recordId: z.string(),
      taskId: z.string(),
      /** The message was allowed before. `recordId` and `taskId` are then those of that decision. */
      repeat: z.boolean(),
      action: z.string(),
      obligations: z.array(Obligation),
    }),
    z.object({
      decision: z.literal('deny'),
      /** Null when the refusal must leave no task behind: no good token, or too many denials. */
      access: Access.nullable(),
      refusal: Refusal,
    }),
  ]),
} satisfies Contract;

/** For requests that carry no message. Only a refusal is recorded. */
export const CheckAccess = {
  subject: 'policy.v1.access.check',
  request: Credentials,
  reply: z.union([z.object({ access: Access }), z.object({ refusal: Refusal })]),
} satisfies Contract;

/** Renews an allow that has lapsed. It spends nothing. */
export const ConfirmAccess = {
  subject: 'policy.v1.access.confirm',
  request: Access,
  reply: CheckAccess.reply,
} satisfies Contract;

export const Explanation = Decision.omit({ rules: true }).extend({
  id: z.string(),
  rules: z.array(z.object({ id: z.string(), text: z.string() })),
  inputs: DecisionInputs.nullable().describe('Null once erased.'),
});

export const ExplainDecision = {
  subject: 'policy.v1.decision.explain',
  request: z.object({ id: z.string() }),
  reply: Explanation,
} satisfies Contract;
