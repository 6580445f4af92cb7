import { tidySource } from '@handfast/decision';
import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';
import { PageRequest, pageOf } from './paging.ts';

export const GuardrailName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9_-]{0,62}$/, 'expected up to 63 letters, digits, - and _');

export const CedarSource = z.string().overwrite(tidySource);

export const GuardrailVersion = z.object({
  name: z.string(),
  version: z.int(),
  agent: z.string().nullable().describe('The DID of the agent that it guards. Null for all.'),
  digest: z.string().describe('SHA-256 of the source.'),
  source: z.string(),
  inForce: z.boolean(),
  observe: z.boolean().default(false).describe('It runs on each call, and denies none.'),
  setAt: z.string(),
  setBy: z.string().nullable(),
});
export type GuardrailVersion = z.infer<typeof GuardrailVersion>;

/** New Cedar is tried in a worker thread, for which it may have to queue. */
const TRIAL_TIMEOUT_MS = 30_000;

export const CedarWarnings = z
  .array(z.string())
  .optional()
  .describe('Likely slips in the Cedar that was given.');

export const IfVersion = z
  .int()
  .min(0)
  .optional()
  .describe('Refuse unless this is the version in force. 0 means that none is.');

export const SetGuardrail = {
  subject: 'policy.v1.guardrail.set',
  askedBy: ['ingress'],
  request: z.object({
    name: GuardrailName,
    source: CedarSource,
    /** Left out, it stays as it was. */
    agent: z.string().nullish(),
    observe: z.boolean().optional().describe('Record what it would deny, and deny nothing.'),
    ifVersion: IfVersion,
    actor: Actor,
  }),
  reply: GuardrailVersion.extend({ warnings: CedarWarnings }),
  timeoutMs: TRIAL_TIMEOUT_MS,
} satisfies Contract;

export const RemoveGuardrail = {
  subject: 'policy.v1.guardrail.remove',
  askedBy: ['ingress'],
  request: z.object({ name: GuardrailName, actor: Actor }),
  reply: GuardrailVersion,
} satisfies Contract;

export const GetGuardrail = {
  subject: 'policy.v1.guardrail.get',
  askedBy: ['ingress'],
  request: z.object({
    name: GuardrailName,
    version: z.coerce.number().pipe(z.int32().min(1)).optional(),
  }),
  reply: GuardrailVersion,
} satisfies Contract;

/** Those in force, or with `name` every version of one. Newest first. */
export const ListGuardrails = {
  subject: 'policy.v1.guardrail.list',
  askedBy: ['ingress'],
  request: PageRequest.extend({
    agent: z.string().optional(),
    name: GuardrailName.optional(),
    removed: z
      .union([z.boolean(), z.stringbool()])
      .optional()
      .describe('In place of those in force, the last version of each that was removed.'),
  }),
  reply: pageOf(GuardrailVersion),
} satisfies Contract;

const Finding = z.object({
  message: z.string(),
  line: z.int().optional(),
  column: z.int().optional(),
});

export const ValidatePolicy = {
  subject: 'policy.v1.cedar.validate',
  askedBy: ['ingress'],
  request: z.object({
    source: CedarSource,
    kind: z.enum(['guardrail', 'policy']).default('guardrail'),
  }),
  reply: z.object({
    valid: z.boolean(),
    errors: z.array(Finding),
    warnings: z.array(Finding).default([]),
  }),
  timeoutMs: TRIAL_TIMEOUT_MS,
} satisfies Contract;
