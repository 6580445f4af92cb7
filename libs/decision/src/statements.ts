import { policiesOf, rulePrefixOf } from './guardrails.ts';
import type { Rules } from './rules.ts';

/** The text of a rule that a decision names, be it of the terms or of a guardrail. */
export function statementOf({ engine, policies, guardrails = [] }: Rules, rule: string): string {
  const guardrail = guardrails.find((one) => rule.startsWith(rulePrefixOf(one)));
  const statements = engine.statementsOf(guardrail ? policiesOf(guardrail) : policies);
  return statements[rule.slice(rule.indexOf('/') + 1)] ?? '';
}
