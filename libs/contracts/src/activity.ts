import { z } from 'zod';
import { type Contract } from './contract.ts';
import { Among } from './paging.ts';
import { Sealing } from './sealing.ts';
import { AuditTime, CATCH_UP_TIMEOUT_MS } from './ledger.ts';

const Counts = z.record(z.string(), z.int());

export const Activity = z.object({
  calls: z.int(),
  allowed: z.int(),
  denied: z.int(),
  denials: Counts.describe('By reason.'),
  held: z.int().default(0).describe('Of the allowed, those that still wait for an approval.'),
  unapproved: Counts.default({}).describe(
    'Of the allowed, the held calls that were refused, cancelled or left to lapse, by reason.',
  ),
  outcomes: Counts.describe('Tasks that ended, by state.'),
  latencyMs: z
    .object({ p50: z.number(), p95: z.number(), p99: z.number() })
    .nullable()
    .describe(
      "From a call's decision, or its approval, to its task's completion, to within a fifth.",
    ),
});
export type Activity = z.infer<typeof Activity>;

export const Breakdown = z.enum(['owner', 'caller']);
export type Breakdown = z.infer<typeof Breakdown>;

export const ActivityGroup = Activity.pick({
  calls: true,
  allowed: true,
  denied: true,
  denials: true,
}).extend({
  name: z
    .string()
    .nullable()
    .describe(
      'A DID for a caller elsewhere or while identity is down, and null for one that is unknown.',
    ),
});
export type ActivityGroup = z.infer<typeof ActivityGroup>;

export const Failures = z.object({
  agent: z.string().describe('The DID of the agent that was called.'),
  count: z.int(),
  reasons: Counts.describe("Of those that the gateway ended. The rest are the agent's own word."),
  latestTask: z.string(),
});
export type Failures = z.infer<typeof Failures>;

export const Summarise = {
  subject: 'ledger.v1.activity.summarise',
  askedBy: ['ingress'],
  request: z.object({
    from: AuditTime.optional().describe('A day before `until`, if left out.'),
    until: AuditTime.optional().describe('Now, if left out.'),
    stepMinutes: z.coerce.number().int().min(1).max(1_000_000).optional(),
    by: Breakdown.optional().describe(
      "The owner is the callee's, or the caller's if that is elsewhere.",
    ),
    ...Among.shape,
  }),
  reply: z.object({
    from: z.string(),
    until: z.string(),
    stepMinutes: z.int(),
    partial: z
      .boolean()
      .describe(
        "An owner's summary counts only the latest 10,000 records, and groups the latest million.",
      ),
    total: Activity,
    groups: z.array(ActivityGroup).optional().describe('With `by`: the busiest first.'),
    failures: z
      .array(Failures)
      .default([])
      .describe('The latest 1,000 tasks that failed, by agent: the worst first.'),
    steps: z.array(Activity.extend({ time: z.string() })),
    sealing: Sealing,
  }),
  timeoutMs: CATCH_UP_TIMEOUT_MS,
} satisfies Contract;
