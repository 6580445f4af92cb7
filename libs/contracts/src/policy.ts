import { Message } from '@handfast/a2a';
import { Obligation } from '@handfast/arp';
import { Assertions, Decision, DecisionInputs } from '@handfast/decision';
import { z } from 'zod';
import { Client } from './clients.ts';
import { type Contract, Empty } from './contract.ts';
import { Approval, Quota } from './obligations.ts';
import { Proof, WorkloadProof } from './proofs.ts';
import { NamedUser } from './runtime/statement.ts';

export * from './connections.ts';

/**
 * An allow is good for this long, counted by the asker from before it asked. Whatever stops calls
 * returns only when this much time has passed, so no clocks need to agree.
 */
export const ALLOW_LIFETIME_MS = 1_000;

export const Credentials = z.object({
  callee: z.string(),
  bearer: z.string().optional(),
  proof: Proof.optional(),
  /** The token in `Handfast-User`. */
  userToken: z.string().optional(),
  client: Client.optional(),
});
export type Credentials = z.infer<typeof Credentials>;

/** Whose call it is. A task belongs to its line and its callee, which fixes the direction. */
export const Access = z.object({
  connectionId: z.string(),
  caller: z.string(),
  callee: z.string(),
  /** The first connection of the line, if that is another. */
  line: z.string().optional(),
  /** The connection whose bearer was shown. What is held through it ends when it is rotated. */
  via: z.string().optional(),
  /** The workload that called, as the record names it. What it began ends with its identity. */
  workload: z.string().optional(),
  /** Likewise the issuer of its end user's token, by name. */
  userIssuer: z.string().optional(),
  /** That user's subject. It is content, and so goes into no event's data. */
  user: z.string().optional(),
});
export type Access = z.infer<typeof Access>;

/** Those with the same key are allowed, and stopped, together. */
export function allowKeyOf(access: Access): string {
  const { connectionId, callee, via = '', userIssuer = '', workload = '' } = access;
  return `${connectionId} ${callee} ${via} ${userIssuer} ${workload}`;
}

/** A connection and its renewals are one line, which has the id of the first. */
export const lineOf = <Id>(of: { connectionId: Id; line?: string | null }): string | Id =>
  of.line ?? of.connectionId;

export const Refusal = Decision.pick({ reason: true, authority: true, obligation: true }).extend({
  recordId: z.string(),
  /** A rotation has ended a wait for this task, which goes on. */
  ongoing: z.object({ taskId: z.string(), contextId: z.string() }).optional(),
});
export type Refusal = z.infer<typeof Refusal>;

/** Decides a message and commits the decision, whose id is that of the audit record. */
export const DecideCall = {
  subject: 'policy.v1.call.decide',
  askedBy: ['tasks'],
  request: Credentials.extend({
    taskId: z.string(),
    message: Message,
    /** What else of the request the agent will get. */
    beside: z.record(z.string(), z.unknown()).optional(),
    /** It repeats a message whose allow gave no turn. That allow stands only if today's rules agree. */
    undelivered: z.boolean().optional(),
  }),
  reply: z.discriminatedUnion('decision', [
    z.object({
      decision: z.literal('allow'),
      access: Access,
      recordId: z.string(),
      taskId: z.string(),
      /** The message was allowed before. `recordId` and `taskId` are then those of that decision. */
      repeat: z.boolean(),
      held: Decision.shape.held,
      /** What the message asserted, whose grants must be confirmed with the access. */
      asserted: Assertions.optional(),
      user: NamedUser.optional(),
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
  askedBy: ['ingress', 'tasks'],
  request: Credentials,
  reply: z.union([z.object({ access: Access }), z.object({ refusal: Refusal })]),
} satisfies Contract;

/** Renews an allow that has lapsed, for as long as its line stands. It spends nothing. */
export const ConfirmAccess = {
  subject: 'policy.v1.access.confirm',
  askedBy: ['ingress', 'tasks'],
  /** `asserted` comes from the task, since a decision's inputs may be erased while it runs. */
  request: Access.extend({ asserted: Assertions.optional() }),
  reply: CheckAccess.reply,
} satisfies Contract;

/** Records the denial of a hosted agent's call that reached no connection. */
export const RefuseKey = {
  subject: 'policy.v1.key.refuse',
  askedBy: ['ingress'],
  request: z.object({
    /** Both as the sender wrote them. */
    from: z.string(),
    to: z.string(),
    fault: z.enum(['no_key', 'wrong_key', 'no_connection']),
    /** Whose key it was, if it was anyone's, and the agent that it speaks for. */
    holder: z.object({ actor: z.string(), agent: z.string().nullable() }).optional(),
    /** What became of its token, if that was a workload's. */
    workload: WorkloadProof.optional(),
    client: Client.optional(),
  }),
  reply: Empty,
} satisfies Contract;

export const Explanation = Decision.omit({ rules: true }).extend({
  id: z.string(),
  caller: z.string().nullable().describe('Null without a genuine credential.'),
  callee: z.string(),
  connectionId: z.string().nullable(),
  taskId: z.string().nullable(),
  rules: z.array(z.object({ id: z.string(), text: z.string() })),
  underWay: z.literal(true).optional().describe('No call was made: running work was stopped.'),
  failed: z
    .array(z.object({ id: z.string(), text: z.string(), error: z.string() }))
    .default([])
    .describe('The rules that could not be evaluated, until the inputs are erased.'),
  terms: z
    .array(z.string())
    .default([])
    .describe("If no rule permits the call: all of the connection's rules."),
  limits: z
    .array(z.string())
    .default([])
    .describe('If an obligation denied the call: what it requires, in words.'),
  quotas: z.array(Quota).default([]).describe('What had been used before the call.'),
  approval: Approval.pick({ status: true, settledAt: true, settledBy: true })
    .optional()
    .describe('What has become of a held call.'),
  client: Client.optional().describe('Absent once erased.'),
  inputs: DecisionInputs.nullable().describe('Null once erased.'),
  messageErased: z
    .literal(true)
    .optional()
    .describe('`delete_after` has taken it from the inputs.'),
});

export const ExplainDecision = {
  subject: 'policy.v1.decision.explain',
  askedBy: ['ingress'],
  request: z.object({ id: z.string() }),
  reply: Explanation,
} satisfies Contract;
