import { Standing } from '@handfast/arpa';
import { z } from 'zod';
import { Assertions } from './assertions.ts';
import { GuardrailRef } from './guardrails.ts';
import { Membership } from './membership.ts';
import { ProofFacts } from './proof.ts';
import { UserFacts } from './user.ts';

export const ConnectionStatus = z.enum(['proposed', 'active', 'suspended', 'revoked']);
export type ConnectionStatus = z.infer<typeof ConnectionStatus>;

/** An agent as the registry knew it. `snapshot` is the digest of its card. */
export const Party = Standing.extend({ did: z.string(), snapshot: z.string().nullable() });
export type Party = z.infer<typeof Party>;

export const CallFacts = z.object({
  /** SHA-256 of the JSON of the message, and of anything beside it that the agent gets. */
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
  /** What it spends, if it states an amount. Null if that is no amount of dollars. */
  cents: z.int().nullable().optional(),
  /** The message itself, for a verbose record or for an owner who must approve it. */
  message: z.unknown().optional(),
});
export type CallFacts = z.infer<typeof CallFacts>;

/** Of a call that has no connection, to an agent that is being observed. */
export const Observing = z.object({
  until: z.string(),
  /** What stands for a connection's id, and what stands for the issuer of its terms. */
  id: z.string(),
  calleeOwner: z.string(),
  /** A hosted agent that has shown who it is. */
  caller: Party.optional(),
  /** For any other caller: whether its address is among those named, or cannot be known. */
  source: z.enum(['named', 'other', 'unnamed_proxy']).optional(),
  /** The messages that its address may send in a minute, and those that it had sent. */
  rate: z.object({ max: z.int(), used: z.int() }).optional(),
});
export type Observing = z.infer<typeof Observing>;

/** With the signed terms and the guardrails that it names by digest, all that a decision rests on. */
export const DecisionInputs = z.object({
  format: z.literal(1),
  time: z.string(),
  /** Only the callee needs a snapshot. */
  callee: Party.extend({ snapshot: z.string() }),
  token: z.union([
    z.object({
      check: z.enum(['missing', 'malformed', 'foreign', 'unknown', 'unpaired', 'forged']),
    }),
    z.object({
      check: z.literal('genuine'),
      status: ConnectionStatus,
      termsDigest: z.string(),
      caller: Party,
      /** In an overlap: the replaced connection whose bearer was shown. */
      via: z.string().optional(),
    }),
  ]),
  /** With a genuine token. What 0.1.0 decided has none, and its rules saw neither member. */
  membership: Membership.optional(),
  /** Absent when the request carries no message, or is refused before the message matters. */
  call: CallFacts.optional(),
  // Each of the rest is there only for a call that it bears on.
  guardrails: z.array(GuardrailRef).optional(),
  proof: ProofFacts.optional(),
  observing: Observing.optional(),
  user: UserFacts.optional(),
  /** Of a hosted agent's call that reached no connection: the peer, as its sender wrote it. */
  peer: z.string().optional(),
  /** The callee is a partner's, whose gateway keeps the counters and meets the obligations. */
  outbound: z.literal(true).optional(),
  asserted: Assertions.optional(),
  /** What the operator has declared of the callee's runtime. */
  runtime: z.object({ enforcesActions: z.boolean(), obligations: z.array(z.string()) }).optional(),
  /** What the connection had used before this call, by meter and seconds, as in `calls/3600`. */
  usage: z.record(z.string(), z.number()).optional(),
  /** When the owner last approved this action, and how many calls await approval. */
  consent: z.object({ approvedAt: z.string().nullable(), pending: z.int() }).optional(),
});
export type DecisionInputs = z.infer<typeof DecisionInputs>;
