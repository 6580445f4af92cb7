import { RegistrationStatus } from '@handfast/arpa';
import { z } from 'zod';

export const ConnectionStatus = z.enum(['proposed', 'active', 'suspended', 'revoked']);
export type ConnectionStatus = z.infer<typeof ConnectionStatus>;

/** An agent as the registry knew it. `snapshot` is the digest of its card. */
export const Party = z.object({
  did: z.string(),
  agentId: z.string(),
  status: RegistrationStatus,
  snapshot: z.string().nullable(),
});
export type Party = z.infer<typeof Party>;

export const CallFacts = z.object({
  /** SHA-256 of the message as JSON, which ties the record to what was delivered. */
  digest: z.string(),
  /**
   * `whole`: all that a rule could test. `mentioned`: for a large message, what these rules test.
   * `none`: even that was too large to decide on.
   */
  kept: z.enum(['whole', 'mentioned', 'none']),
  /** Cedar's `context.call`. */
  content: z.unknown().optional(),
  /** The typed action that the caller claims, as it was sent. */
  claim: z.unknown().optional(),
});
export type CallFacts = z.infer<typeof CallFacts>;

/** With the signed terms that `termsDigest` names, all that a decision rests on. */
export const DecisionInputs = z.object({
  format: z.literal(1),
  time: z.string(),
  /** Only the callee needs a snapshot. */
  callee: Party.extend({ snapshot: z.string() }),
  token: z.union([
    z.object({ check: z.enum(['missing', 'malformed', 'foreign', 'unknown', 'forged']) }),
    z.object({
      check: z.literal('genuine'),
      status: ConnectionStatus,
      termsDigest: z.string(),
      caller: Party,
    }),
  ]),
  /** Absent when the request carries no message, or is refused before the message matters. */
  call: CallFacts.optional(),
});
export type DecisionInputs = z.infer<typeof DecisionInputs>;
