import { ActorChainEvaluation } from '@handfast/arpa';
import { z } from 'zod';

// A reason's sentence and its comment, which is the remedy, make its entry in the reference.

/** The caller has no working token, and must pair or renew: A2A's `AUTH_REQUIRED`. */
const TOKEN_REASONS = {
  /** Send `Authorization: Bearer`. */
  token_missing: 'The request has no Connection Token.',
  /** Copy it from `connection token`. */
  token_malformed: 'The bearer is not a Connection Token.',
  /** Check the base URL. */
  token_foreign: 'The Connection Token is for other agents.',
  /** Copy it again. */
  token_forged: 'The Connection Token is not the one that the owners signed.',
  /** Have the owner `pair renew`. */
  token_expired: 'The Connection Token has expired.',
  /** Run `pair accept` or `pair complete`. */
  connection_unknown: 'The caller has no such connection that was accepted here.',
  /** See `can-call`. */
  not_connected: 'No connection or agreement lets the caller call this agent.',
  /** Run `api-key create --role agent`. */
  key_invalid: "The API key is wrong, expired or revoked, or is not an agent's.",
  /** Have whoever suspended it resume it. */
  connection_suspended: 'The connection is suspended.',
  /** Pair again. */
  connection_revoked: 'The connection has been revoked.',
  /** See the record's `proof.check`. */
  workload_token_invalid: 'The workload token is not one that this gateway accepts.',
  /** Read its file again. */
  workload_token_expired: 'The workload token has expired.',
  /** Run `identity add`. */
  identity_unknown: "The workload token's subject stands for no agent here.",
  /** See the record's `user.check`. */
  user_token_invalid: "The end user's token is not one that this gateway accepts.",
  /** Get a new one. */
  user_token_expired: "The end user's token has expired.",
  /** Send one. */
  proof_required: "The connection needs a DPoP proof by the calling agent's key.",
  /** See the record's `proof.check`. */
  proof_invalid: "The proof is not the calling agent's, or not for this request.",
  /** Sign one for each request. */
  proof_replayed: 'The proof has been used before.',
} as const;

/** The caller is known, and this call is not allowed: A2A's `REJECTED`. */
const DENIAL_REASONS = {
  /** Pair in this one too. */
  direction_not_granted: 'The connection allows calls in the other direction only.',
  /** Check its status and grants. */
  authority_denied: 'The registry gives one of the two agents no authority to act.',
  /** Change the terms or the runtime. */
  obligation_unsupported: 'The connection has an obligation that this gateway cannot meet.',
  /** Fix the metadata. */
  claim_invalid: 'The action claimed in the message metadata is not well formed.',
  /** Change the call or the terms. */
  policy_denied: "The connection's policy does not allow this call.",
  /** Try `policy check`. */
  policy_error: "A rule of the connection's policy could not be evaluated for this call.",
  /** Ask the operator. */
  guardrail_denied: "A guardrail of the gateway's operator forbids this call.",
  /** Fix the guardrail. */
  guardrail_error: "A guardrail of the gateway's operator could not be evaluated for this call.",
  /** Call within its window. */
  outside_time_window: 'The connection allows no calls at this time.',
  /** Wait. */
  rate_limited: 'The connection has used all the calls that its rate limit allows for now.',
  /** Spend less, or wait. */
  spend_cap_exceeded: "The call's amount is over what the connection may spend.",
  /** Fix the amount. */
  amount_invalid: 'The call states an amount that is not a number of dollars from zero to 10^12.',
  /** Have the owner answer them. */
  approvals_full: 'The connection is at the limit of 1,000 calls that await approval.',
  /** Send it in another form. */
  input_unrepresentable: 'The policy tests a value that Cedar cannot represent.',
  /** Send less, or test less. */
  input_too_large: "The values that the policy tests are over Cedar's input limit.",
} as const;

export const REASONS = {
  permitted: "The connection's policy allows this call.",
  ...TOKEN_REASONS,
  ...DENIAL_REASONS,
} as const;

export type Reason = keyof typeof REASONS;
export const Reason = z.enum(Object.keys(REASONS) as Reason[]);

export function isTokenReason(reason: Reason): boolean {
  return reason in TOKEN_REASONS;
}

export const Decision = z.object({
  decision: z.enum(['allow', 'deny']),
  reason: Reason,
  /** The Cedar statements that settled it, as `policy0`, `policy1` and so on. */
  rules: z.array(z.string()),
  /** With `authority_denied`: whose authority failed, and ARPA's reason codes. */
  authority: z
    .object({
      agentId: z.string(),
      outcome: z.string(),
      codes: z.array(z.string()),
      /** The A2A profile's error code. */
      error: z.string(),
    })
    .optional(),
  /** What became of the actor chain, if the message had one. */
  actorChain: ActorChainEvaluation.optional(),
  /** With a denial by an obligation: its type. */
  obligation: z.string().optional(),
  /** With an allow: who enforces each obligation. */
  obligations: z
    .array(z.object({ type: z.string(), by: z.enum(['gateway', 'runtime']) }))
    .optional(),
  /** With an allow: what it adds to the connection's meters. */
  spent: z.record(z.string(), z.number()).optional(),
  /** The call is allowed only once the owner has approved it. */
  held: z.literal(true).optional(),
  /** With an allow: the denial that it would have been, but for what is only observed. */
  observed: z
    .object({
      reason: Reason,
      /** The statements of observed guardrails that would have denied it. */
      rules: z.array(z.string()).optional(),
    })
    .optional(),
  /** Cedar's messages. They can quote the call, so they are content. */
  errors: z.array(z.string()),
});
export type Decision = z.infer<typeof Decision>;

export function deny(reason: Exclude<Reason, 'permitted'>, details?: Partial<Decision>): Decision {
  return { decision: 'deny', reason, rules: [], errors: [], ...details };
}

/** The reason in a sentence, with its code. */
export function describeReason({
  reason,
  authority,
  obligation,
}: Pick<Decision, 'reason' | 'authority' | 'obligation'>): string {
  const about = authority ? [authority.agentId, ...authority.codes].join(', ') : obligation;
  const detail = about ? `: ${about}` : '';
  return `${REASONS[reason].slice(0, -1)} (${reason}${detail}).`;
}
