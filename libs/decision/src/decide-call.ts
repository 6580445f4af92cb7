import type { Terms } from '@handfast/arp';
import type { CedarEngine, CedarResult, PolicySet } from '@handfast/cedar';
import { checkAccess } from './access.ts';
import { cedarRequestOf, Claim, PLAIN_MESSAGE } from './cedar-requests.ts';
import { type Decision, deny, type Reason } from './decision.ts';
import type { DecisionInputs } from './inputs.ts';

/** The signed terms of a connection, and the engine that evaluates their policies. */
export interface Rules {
  terms: Terms;
  policies: PolicySet;
  engine: CedarEngine;
}

const CEDAR_REASONS: Record<CedarResult['reason'], Reason> = {
  permitted: 'permitted',
  forbidden: 'policy_denied',
  no_permit: 'policy_denied',
  forbid_errored: 'policy_error',
  policy_invalid: 'policy_error',
  input_unrepresentable: 'input_unrepresentable',
  input_too_large: 'input_too_large',
};

/** The one decision: token, authority, obligations, Cedar. It depends on its arguments alone. */
export function decideCall(inputs: DecisionInputs, rules: Rules | undefined): Decision {
  const refusal = checkAccess(inputs, rules?.terms);
  if (refusal) return refusal;
  const { call, time } = inputs;
  if (!rules || !call) throw new TypeError('A call with access has terms and a message.');

  if (rules.terms.obligations.length > 0) return deny('obligation_unsupported');
  if (call.kept === 'none') return deny('input_too_large');

  // A typed action is only a claim, and the runtime will do what the message says. So the claim
  // can narrow what a plain message may do, and never widen it.
  const claims = [PLAIN_MESSAGE];
  if (call.claim !== undefined) {
    const claimed = Claim.safeParse(call.claim);
    if (!claimed.success) return deny('claim_invalid');
    claims.push(claimed.data);
  }

  const results = claims.map((claim) =>
    rules.engine.evaluate(rules.policies, cedarRequestOf(claim, rules.terms, time, call.content)),
  );
  const denied = results.find(({ decision }) => decision === 'deny');
  return {
    decision: denied ? 'deny' : 'allow',
    reason: CEDAR_REASONS[denied?.reason ?? 'permitted'],
    rules: denied?.rules ?? [...new Set(results.flatMap((result) => result.rules))],
    errors: results.flatMap(({ errors }) => errors),
  };
}
