import { z } from 'zod';
import { Actor, type Contract, Empty } from './contract.ts';
import { Name } from './identity.ts';
import { HeldKey } from './keys.ts';
import { LONG_TIMEOUT_MS } from './rebuild.ts';

export const OwnerRotation = z.object({
  owner: Name,
  compromised: z
    .boolean()
    .default(false)
    .describe('The old key is stolen, and vouches for nothing.'),
  to: z
    .union([z.literal('gateway'), HeldKey])
    .optional()
    .describe(
      'A key that the owner holds, or `gateway`. Needed if the owner holds the present one.',
    ),
  signature: z
    .string()
    .max(128)
    .optional()
    .describe('Of the change, by an old key that the owner holds.'),
});

export const OwnerKey = z.object({
  owner: z.string(),
  did: z.string(),
  fingerprint: z.string(),
  heldBy: z.enum(['gateway', 'owner']),
  agents: z.array(z.string()),
  unfinished: z
    .object({ previous: z.string(), compromised: z.boolean() })
    .nullable()
    .describe('A rotation that was cut off. The next request finishes it.'),
});
export type OwnerKey = z.infer<typeof OwnerKey>;

export const GetOwnerKey = {
  subject: 'identity.v1.owner-key.get',
  askedBy: ['policy'],
  request: OwnerRotation.pick({ owner: true }),
  reply: OwnerKey,
} satisfies Contract;

/** Makes no key while a rotation that answers the request is unfinished. */
export const ReplaceOwnerKey = {
  subject: 'identity.v1.owner-key.replace',
  askedBy: ['policy'],
  request: OwnerRotation.extend({ actor: Actor }),
  reply: OwnerKey,
} satisfies Contract;

export const FinishOwnerRotation = {
  subject: 'identity.v1.owner-key.finish',
  askedBy: ['policy'],
  request: z.object({ owner: z.string(), did: z.string(), actor: Actor }),
  reply: Empty,
} satisfies Contract;

/** What names an owner's DID, and so will not apply to its next one. */
export const Mentions = z.object({
  guardrails: z.array(z.string()),
  grants: z.array(z.string()),
  connections: z.array(z.string()).describe('Those whose own Cedar names it.'),
});
export type Mentions = z.infer<typeof Mentions>;

export const PreviewOwnerRotation = {
  subject: 'policy.v1.owner-key.preview',
  askedBy: ['ingress'],
  request: GetOwnerKey.request,
  reply: OwnerKey.extend(Mentions.shape),
  timeoutMs: 60_000,
} satisfies Contract;

export const Resigned = z.object({
  connectionId: z.string(),
  outcome: z
    .enum(['renewed', 'offered', 'requested', 'withdrawn', 'left'])
    .describe("`requested`: the grant is a partner's, who is asked to sign it again."),
  successor: z.string().optional(),
  problem: z.string().optional().describe('Why it is left, or its partner has not heard.'),
});
export type Resigned = z.infer<typeof Resigned>;

export const RotateOwner = {
  subject: 'policy.v1.owner-key.rotate',
  askedBy: ['ingress'],
  request: ReplaceOwnerKey.request,
  reply: OwnerKey.omit({ unfinished: true }).extend({
    previous: z.string(),
    compromised: z.boolean(),
    resumed: z.boolean().describe('Whether it only finished a rotation that was cut off.'),
    ...Mentions.shape,
    terms: z.array(Resigned),
  }),
  timeoutMs: LONG_TIMEOUT_MS,
} satisfies Contract;
