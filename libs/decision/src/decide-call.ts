import type { CedarRequest, CedarResult } from '@handfast/cedar';
import { checkAccess, checkToken } from './access.ts';
import { withAssertions } from './authority.ts';
import { cedarRequestOf, Claim, PLAIN_MESSAGE } from './cedar-requests.ts';
import { type Decision, deny, type Reason } from './decision.ts';
import { checkGuardrails, type Guardrail } from './guardrails.ts';
import type { DecisionInputs } from './inputs.ts';
import { countersOf, UNUSED_COUNTERS } from './meters.ts';
import { checkMeetable, meetObligations } from './obligations.ts';
import type { Rules } from './rules.ts';

const CEDAR_REASONS: Record<CedarResult['reason'], Reason> = {
  permitted: 'permitted',
  forbidden: 'policy_denied',
  no_permit: 'policy_denied',
  forbid_errored: 'policy_error',
  policy_invalid: 'policy_error',
  input_unrepresentable: 'input_unrepresentable',
  input_too_large: 'input_too_large',
};

/**
 * A typed action is only a claim, and an unchanged runtime will do what the message says. So the
 * call must be permitted as a plain message too, unless the runtime does only the named action.
 * Only a partner's own gateway knows that of its runtime.
 */
function claimsOf(claim: Claim | undefined, { runtime, outbound }: DecisionInputs): Claim[] {
  if (!claim) return [PLAIN_MESSAGE];
  const isEnforced =
    (outbound || runtime?.enforcesActions) && claim.action !== PLAIN_MESSAGE.action;
  return isEnforced ? [claim] : [PLAIN_MESSAGE, claim];
}

function guardrailsOf({ guardrails = [] }: DecisionInputs, rules: Rules): Guardrail[] {
  return guardrails.map((named) => {
    const found = rules.guardrails?.find(({ digest }) => digest === named.digest);
    if (!found) throw new TypeError(`The text of the guardrail ${named.name} is missing.`);
    return { ...named, source: found.source };
  });
}

/**
 * The one decision: token, authority, the terms' Cedar, guardrails, obligations. It depends on its
 * arguments alone.
 */
export function decideCall(inputs: DecisionInputs, rules: Rules | undefined): Decision {
  const decision =
    checkAccess(inputs, rules?.terms) ?? withAssertions(inputs, () => decideMessage(inputs, rules));
  const waived = decision.decision === 'allow' && checkToken(inputs);
  return waived
    ? { ...decision, rules: [], observed: { ...decision.observed, reason: waived.reason } }
    : decision;
}

function decideMessage(inputs: DecisionInputs, rules: Rules | undefined): Decision {
  const { call, time, usage, outbound } = inputs;
  if (!rules || !call) throw new TypeError('A call with access has terms and a message.');
  const { engine, terms, policies } = rules;

  const { rate } = inputs.observing ?? {};
  if (rate && rate.used >= rate.max) return deny('rate_limited');
  const unmeetable = !outbound && checkMeetable(inputs, rules);
  if (unmeetable) return unmeetable;
  if (call.kept === 'none') return deny('input_too_large');
  const claimed = call.claim === undefined ? undefined : Claim.safeParse(call.claim);
  if (claimed?.error) return deny('claim_invalid');

  const counters = outbound ? UNUSED_COUNTERS : usage && countersOf(usage);
  const requests = claimsOf(claimed?.data, inputs).map((claim) =>
    cedarRequestOf(claim, terms, time, call.content, counters, inputs),
  );
  const results = requests.map((request) => engine.evaluate(policies, request));
  const denied = results.find(({ decision }) => decision === 'deny');
  const byTerms: Decision = {
    decision: denied ? 'deny' : 'allow',
    reason: CEDAR_REASONS[denied?.reason ?? 'permitted'],
    rules: denied?.rules ?? [...new Set(results.flatMap((result) => result.rules))],
    errors: results.flatMap(({ errors }) => errors),
  };
  if (denied) return byTerms;
  const guardrails = guardrailsOf(inputs, rules);
  const enforced = guardrails.filter(({ observe }) => !observe);
  const forbidden = checkGuardrails(engine, enforced, requests);
  if (forbidden) return forbidden;
  const { action } = claimed?.data ?? PLAIN_MESSAGE;
  const decision = outbound ? byTerms : meetObligations(byTerms, action, inputs, rules);
  return decision.decision === 'allow' && enforced.length < guardrails.length
    ? withObserved(decision, rules, guardrails, requests)
    : decision;
}

/** Each observed guardrail is tried, so that none hides what another would do. */
function withObserved(
  allow: Decision,
  { engine }: Rules,
  guardrails: Guardrail[],
  requests: CedarRequest[],
): Decision {
  const denials = guardrails.flatMap(
    (one) => (one.observe && checkGuardrails(engine, [one], requests)) ?? [],
  );
  if (!denials[0]) return allow;
  return {
    ...allow,
    observed: { reason: denials[0].reason, rules: denials.flatMap(({ rules }) => rules) },
    errors: [...allow.errors, ...denials.flatMap(({ errors }) => errors)],
  };
}
