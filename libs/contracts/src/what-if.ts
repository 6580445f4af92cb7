import { z } from 'zod';
import type { Contract } from './contract.ts';
import { AuditTime } from './ledger.ts';
import { ConnectionId } from './policy.ts';

const DraftKind = z.enum(['guardrail', 'policy']);

export const DraftQuery = z.object({
  source: z.string().max(262_144).describe('The draft, in Cedar.'),
  kind: DraftKind.optional().describe(
    "A guardrail is added to the rules that applied. A policy replaces the connection's own. If left out, a draft with a permit is a policy.",
  ),
  replaces: z.string().trim().max(128).optional().describe('The guardrail that it would replace.'),
  guards: z
    .string()
    .optional()
    .describe('The one agent that it would guard. The calls that `replaces` guards are tried too.'),
  against: z
    .enum(['record', 'current'])
    .default('record')
    .describe(
      "Compare with each call's recorded verdict, or with its verdict under today's guardrails.",
    ),
  connection: ConnectionId.optional(),
  from: AuditTime.optional(),
  until: AuditTime.optional(),
  limit: z.int().min(1).max(1_000_000).default(10_000).describe('How many of the latest calls.'),
});

const Verdict = z.object({ decision: z.enum(['allow', 'deny']), reason: z.string() });

export const DraftEffect = z.object({
  kind: DraftKind,
  calls: z.int().describe('How many recorded calls were looked at.'),
  more: z.boolean().describe('Whether the limit left earlier calls out.'),
  archivedThrough: z
    .string()
    .optional()
    .describe('If an archive left earlier calls out: the time up to which it has them.'),
  unchanged: z.int(),
  newlyDenied: z.int(),
  newlyAllowed: z.int(),
  failing: z.int().describe('Those of `newlyDenied` on which a rule could not be evaluated.'),
  erased: z.int().describe('Calls whose inputs are gone.'),
  undecidable: z.int().describe('Calls whose records lack something that the draft may test.'),
  changes: z.array(
    z.object({
      caller: z.string(),
      callee: z.string(),
      was: Verdict,
      becomes: Verdict,
      /** The rule that settles it under the draft. None, when nothing permits the call. */
      rule: z.object({ id: z.string(), text: z.string() }).nullable(),
      error: z.string().nullable().describe('Why a rule could not be evaluated on `example`.'),
      calls: z.int(),
      example: z.string().describe("The id of the latest such call's record."),
    }),
  ),
});
export type DraftEffect = z.infer<typeof DraftEffect>;

/** Decides recorded calls again under a draft. It changes nothing. */
export const TryDraft = {
  subject: 'policy.v1.draft.try',
  askedBy: ['ingress'],
  request: DraftQuery.extend({ callee: z.string().optional() }),
  reply: DraftEffect,
  timeoutMs: 600_000,
} satisfies Contract;
