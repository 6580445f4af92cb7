import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';
import { Among, MAX_PAGE_SIZE, pageOf, PageRequest } from './paging.ts';
import { ConnectionId } from './connections.ts';

/** `withdrawn`: its task ended first. */
export const ApprovalOutcome = z.enum(['approved', 'refused', 'expired', 'withdrawn']);
export type ApprovalOutcome = z.infer<typeof ApprovalOutcome>;

export const ApprovalStatus = z.enum(['pending', ...ApprovalOutcome.options]);
export type ApprovalStatus = z.infer<typeof ApprovalStatus>;

/** An allowed call, known by the id of its decision. */
export const AllowedCall = z.object({
  id: z.string(),
  connectionId: z.string(),
  caller: z.string(),
  callee: z.string(),
  taskId: z.string(),
  time: z.string(),
  action: z.string().nullable().describe('Null once erased.'),
  excerpt: z.string().nullable().describe('How the message begins, if its record holds that.'),
});
export type AllowedCall = z.infer<typeof AllowedCall>;

export const Approval = AllowedCall.extend({
  status: ApprovalStatus,
  expiresAt: z.string(),
  settledAt: z.string().nullable(),
  settledBy: z.string().nullable(),
});
export type Approval = z.infer<typeof Approval>;

const ApprovalId = z.string().trim().toLowerCase().min(1).max(128);

export const CallQuery = PageRequest.extend({
  connection: ConnectionId.optional(),
  agent: z.string().optional(),
  ...Among.shape,
});
export type CallQuery = z.infer<typeof CallQuery>;

export const ListApprovals = {
  subject: 'policy.v1.approval.list',
  askedBy: ['ingress'],
  request: CallQuery.extend({ status: ApprovalStatus.optional() }),
  reply: pageOf(Approval),
} satisfies Contract;

export const GetApproval = {
  subject: 'policy.v1.approval.get',
  askedBy: ['ingress'],
  request: z.object({ id: ApprovalId }),
  reply: Approval.extend({
    prompts: z.array(z.string()).describe('What the terms say that the owner should be asked.'),
    message: z.unknown().describe('Null if it is over 1 MiB, or has been erased.'),
  }),
} satisfies Contract;

export const AnswerApproval = {
  subject: 'policy.v1.approval.answer',
  askedBy: ['ingress'],
  request: z.object({ id: ApprovalId, outcome: z.enum(['approved', 'refused']), actor: Actor }),
  reply: Approval,
} satisfies Contract;

const ApprovalIds = z.array(z.string()).max(MAX_PAGE_SIZE);

/** Closes the approvals whose tasks have ended, and says which of the awaited ones are settled. */
export const TrackApprovals = {
  subject: 'policy.v1.approval.track',
  askedBy: ['tasks'],
  request: z.object({ awaited: ApprovalIds, ended: ApprovalIds }),
  reply: z.object({ settled: z.array(z.object({ id: z.string(), outcome: ApprovalOutcome })) }),
} satisfies Contract;

export const ListNotifications = {
  subject: 'policy.v1.notification.list',
  askedBy: ['ingress'],
  request: CallQuery,
  reply: pageOf(AllowedCall),
} satisfies Contract;

export const Quota = z.object({
  meter: z.string().describe('calls, cents, events, tasks or notes.'),
  seconds: z.int().describe('The length of the window.'),
  per: z.literal('caller').optional().describe("Counted across all of an agreement's callees."),
  used: z.number(),
  max: z.number().optional().describe('Absent for a counter that a Cedar rule tests.'),
});
export type Quota = z.infer<typeof Quota>;

export const GetUsage = {
  subject: 'policy.v1.usage.get',
  askedBy: ['ingress'],
  request: z.object({ connectionId: ConnectionId }),
  reply: z.object({
    connectionId: z.string(),
    isCountedByPartner: z
      .boolean()
      .describe("The callee's gateway keeps the count, so `used` says nothing."),
    quotas: z.array(Quota),
  }),
} satisfies Contract;
