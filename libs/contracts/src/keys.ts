import { resolveDidKey } from '@handfast/arp';
import { z } from 'zod';
import { Actor, type Contract } from './contract.ts';

const DAY_SECONDS = 86_400;

/** The public half of a key that the gateway never sees. */
export const HeldKey = z
  .string()
  .trim()
  .max(128)
  .refine(
    (did) => resolveDidKey(did),
    'expected an Ed25519 did:key, as `handfast key create` prints',
  );

export const Custody = z.object({
  ownerKey: HeldKey.optional().describe("The owner's own key, which then signs all terms."),
  agentKey: HeldKey.optional().describe("The agent's key, if its owner is to hold that."),
});

const Key = z.object({
  did: z.string().describe('The key as a did:key.'),
  fingerprint: z.string(),
  heldBy: z.enum(['gateway', 'owner']),
});

export const AgentKeys = z.object({
  name: z.string(),
  did: z.string(),
  baseUrl: z.string(),
  owner: Key,
  keys: z.array(
    Key.extend({
      kid: z.string(),
      status: z.enum(['next', 'current', 'previous', 'retired']),
      retiresAt: z.string().nullable(),
    }),
  ),
  cardSigned: z.boolean().describe('Whether the newest key has signed the card.'),
  representationExpires: z.string().nullable().describe('Null while the owner has signed none.'),
  card: z.string().describe('The card, for its holder to sign.'),
});
export type AgentKeys = z.infer<typeof AgentKeys>;

export const GetAgentKeys = {
  subject: 'identity.v1.agent-keys.get',
  askedBy: ['ingress'],
  request: z.object({ did: z.string() }),
  reply: AgentKeys,
} satisfies Contract;

export const Rotation = z.object({
  overlapSeconds: z
    .int()
    .min(0)
    .max(90 * DAY_SECONDS)
    .default(DAY_SECONDS)
    .describe('How long the old key stays valid.'),
  to: z
    .union([z.literal('gateway'), HeldKey])
    .optional()
    .describe(
      'A key that the owner holds, or `gateway`. Needed if the owner holds the present one.',
    ),
});

export const RotateAgentKey = {
  subject: 'identity.v1.agent-keys.rotate',
  askedBy: ['ingress'],
  request: Rotation.extend({ did: z.string(), actor: Actor }),
  reply: AgentKeys,
} satisfies Contract;

export const HolderSignatures = z.object({
  card: z
    .object({ kid: z.string().max(600), signatures: z.array(z.string().max(128)).max(8) })
    .optional(),
  representation: z.string().trim().max(8_192).optional().describe('The JWT.'),
});

export const AddHolderSignatures = {
  subject: 'identity.v1.agent-keys.add-signatures',
  askedBy: ['ingress'],
  request: HolderSignatures.extend({ did: z.string(), actor: Actor }),
  reply: AgentKeys,
} satisfies Contract;
