import { z } from 'zod';

/** The caller has no working token, and must pair or renew: A2A's `AUTH_REQUIRED`. */
const TOKEN_REASONS = {
  token_missing: 'The request has no Connection Token.',
  token_malformed: 'The bearer is not a Connection Token.',
  token_foreign: 'The Connection Token is for other agents.',
  token_forged: 'The Connection Token is not the one that the owners signed.',
  token_expired: 'The Connection Token has expired.',
  connection_unknown: 'The Connection Token names no connection that was accepted here.',
  connection_suspended: 'The connection is suspended.',
  connection_revoked: 'The connection has been revoked.',
} as const;

/** The caller is known, and this call is not allowed: A2A's `REJECTED`. */
const DENIAL_REASONS = {
  direction_not_granted: 'The connection allows calls in the other direction only.',
  authority_denied: 'The registry gives one of the two agents no authority to act.',
  obligation_unsupported: 'The connection has an obligation that this gateway cannot meet.',
  claim_invalid: 'The action claimed in the message metadata is not well formed.',
  policy_denied: "The connection's policy does not allow this call.",
  policy_error: "A rule of the connection's policy could not be evaluated for this call.",
  input_unrepresentable: 'The policy tests a value that Cedar cannot represent.',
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
  authority: z.object({ agentId: z.string(), codes: z.array(z.string()) }).optional(),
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
}: Pick<Decision, 'reason' | 'authority'>): string {
  const detail = authority ? `: ${authority.agentId}, ${authority.codes.join(', ')}` : '';
  return `${REASONS[reason].slice(0, -1)} (${reason}${detail}).`;
}
