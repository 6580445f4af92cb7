import { Did } from '@handfast/arp';
import {
  ArpaRecord,
  DelegationMode,
  EvaluationRequest,
  Execution,
  GrantRecord,
  GrantScope,
  GrantState,
  GrantStatus,
  RecognitionRecord,
} from '@handfast/arpa';
import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';
import { pageOf, PageRequest } from './paging.ts';
import { Warnings } from './reach.ts';
import { AgentReference, ENFORCEMENT_TIMEOUT_MS as timeoutMs, Instant } from './registry.ts';

/** With or without its `urn:uuid:`. */
export const GrantId = z
  .string()
  .trim()
  .toLowerCase()
  .max(100)
  .overwrite((id) => id.replace(/^(urn:uuid:)?/, 'urn:uuid:'));

export const GrantRequest = GrantScope.extend({
  agent: AgentReference,
  principal: z.string().trim().pipe(Did).optional().describe("The parent's, if left out."),
  effective_from: Instant.optional(),
  effective_until: Instant.optional().describe("The parent's end, or else in 30 days."),
  delegation_mode: DelegationMode.default('non_delegable'),
  delegates: z.array(AgentReference).max(64).optional(),
  derives_from: GrantId.optional().describe('The grant that this one narrows.'),
  supersedes: z
    .array(GrantId)
    .max(64)
    .optional()
    .describe('Grants whose place this one takes. Each stays in force until it is revoked.'),
  ifEarlier: z
    .int()
    .min(0)
    .optional()
    .describe(
      'Refuse unless the principal has ever given the agent just this many grants with any of these actions. Delegated ones do not count.',
    ),
});

/** `proof_ref` is how an actor chain names the grant. */
export const IssuedGrant = GrantRecord.extend({
  proof_ref: z.string(),
  state: GrantState.describe('Whether it is in force now. `status` is only what was done to it.'),
});
export type IssuedGrant = z.infer<typeof IssuedGrant>;

export const IssueGrant = {
  subject: 'registry.v1.grant.issue',
  askedBy: ['ingress'],
  request: GrantRequest.extend({ actor: Actor }),
  reply: IssuedGrant.extend({ warnings: Warnings }),
  timeoutMs,
} satisfies Contract;

export const ChangeGrant = {
  subject: 'registry.v1.grant.change',
  askedBy: ['ingress'],
  request: z.object({ id: GrantId, status: GrantStatus, actor: Actor }),
  reply: IssuedGrant,
  timeoutMs,
} satisfies Contract;

export const GetGrant = {
  subject: 'registry.v1.grant.get',
  askedBy: ['ingress'],
  request: z.object({ id: GrantId }),
  reply: IssuedGrant,
} satisfies Contract;

/** Newest first. */
export const ListGrants = {
  subject: 'registry.v1.grant.list',
  askedBy: ['ingress', 'policy'],
  request: PageRequest.extend({
    agent: AgentReference.optional(),
    principal: z.string().trim().optional(),
    status: GrantStatus.optional(),
  }),
  reply: pageOf(IssuedGrant),
} satisfies Contract;

const Domain = z.string().trim().min(1).max(600).describe('A host name, URL or did:web.');

export const ChangeRecognition = {
  subject: 'registry.v1.recognition.change',
  askedBy: ['ingress'],
  request: z.object({
    domain: Domain,
    status: z.enum(['active', 'withdrawn']),
    effective_until: Instant.optional(),
    actor: Actor,
  }),
  reply: RecognitionRecord.extend({ affected_agents: z.int() }),
  timeoutMs,
} satisfies Contract;

export const ListRecognitions = {
  subject: 'registry.v1.recognition.list',
  askedBy: ['ingress'],
  request: PageRequest.extend({ status: z.enum(['active', 'withdrawn']).optional() }),
  reply: pageOf(RecognitionRecord),
} satisfies Contract;

export const EvaluateAuthority = {
  subject: 'policy.v1.authority.evaluate',
  askedBy: ['ingress'],
  request: z.object({
    request: EvaluationRequest,
    /** The request as it was sent, which the receipt is bound to. */
    sent: z.record(z.string(), z.unknown()),
    /** The agent and the resource, if each is an agent that the asker may see. */
    agentId: z.string().nullable(),
    calleeId: z.string().nullable(),
    /** The digests of those of their cards that the asker may see. */
    snapshots: z.array(z.string()),
    /** Only an operator is told of the agents through which a grant was delegated. */
    isOperator: z.boolean(),
  }),
  reply: z.object({
    decision: z.enum(['allow', 'allow_with_conditions', 'deny', 'indeterminate', 'not_applicable']),
    reason_codes: z.array(z.string()),
    conditions: z.array(z.string()).optional(),
    /** For `a2a.call`: the A2A profile's code for why the gateway would refuse it. */
    error: z.string().optional(),
    decision_receipt: ArpaRecord,
  }),
} satisfies Contract;

const byTask = z.object({ taskId: z.string().trim().toLowerCase().max(100) });

export const GetExecution = {
  subject: 'tasks.v1.execution.get',
  askedBy: ['policy'],
  request: byTask,
  reply: Execution,
} satisfies Contract;

export const GetExecutionReceipt = {
  subject: 'policy.v1.receipt.get',
  askedBy: ['ingress'],
  request: byTask,
  reply: ArpaRecord,
} satisfies Contract;
