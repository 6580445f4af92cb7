import { sha256 } from '@handfast/evidence';
import { decideCall } from './decide-call.ts';
import type { Decision } from './decision.ts';
import { guardrailOf } from './guardrails.ts';
import type { DecisionInputs } from './inputs.ts';
import { Membership } from './membership.ts';
import { gaugesOf, keyOfGauge } from './meters.ts';
import { policySetsOf, type Rules } from './rules.ts';

export interface Draft {
  kind: 'guardrail' | 'policy';
  source: string;
  /** The name of the guardrail that it would replace. */
  replaces?: string;
  /** The DID of the one agent that it would guard. */
  guards?: string;
}

/** Gives the function that puts a draft among the rules that a call was decided under. */
export function amendmentOf({
  kind,
  source,
  replaces,
  guards,
}: Draft): (rules: Rules, callee: string) => Rules {
  if (kind === 'policy') {
    const policies = { id: `draft ${sha256(source)}`, sources: [source] };
    return (rules) => ({ ...rules, policies });
  }
  const draft = guardrailOf({ name: 'draft', version: 0, source });
  return ({ guardrails = [], ...rules }, callee) => ({
    ...rules,
    guardrails: [
      ...guardrails.filter(({ name }) => name !== replaces),
      ...(guards === undefined || guards === callee ? [draft] : []),
    ],
  });
}

/** Rules that enforce the same texts give the same verdict, even on a call that cannot be tried. */
export function enforceTheSame(one: Rules, other: Rules): boolean {
  const textsOf = ({ policies, guardrails = [] }: Rules): string => {
    const digests = guardrails.flatMap(({ digest, observe }) => (observe ? [] : digest));
    return [policies.id, ...new Set(digests.sort())].join();
  };
  return textsOf(one) === textsOf(other);
}

function readsMembership(rules: Rules): boolean {
  const { engine } = rules;
  return policySetsOf(rules)
    .flatMap((set) => engine.outlinesOf(set))
    .flatMap((outline) => engine.readsOf(outline))
    .some(({ path: [root, name = ''] }) => root === 'principal' && name in Membership.shape);
}

/**
 * How a recorded call would be decided under other rules. Gives nothing if its record cannot say:
 * of a large message only what the old rules tested was kept, and only what they counted was counted.
 */
export function decideUnder(inputs: DecisionInputs, rules: Rules): Decision | undefined {
  if (inputs.call) {
    const isCounted =
      inputs.outbound ||
      gaugesOf(rules).every((gauge) => keyOfGauge(gauge) in (inputs.usage ?? {}));
    if (inputs.call.kept !== 'whole' || !isCounted) return undefined;
    if (!inputs.membership && readsMembership(rules)) return undefined;
  }
  return decideCall({ ...inputs, guardrails: rules.guardrails }, rules);
}
