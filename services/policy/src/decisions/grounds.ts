import type { DecisionContent, ExplainDecision, ReplyOf } from '@handfast/contracts';
import { type Decision, gaugesOf, keyOfGauge, type Rules, statementOf } from '@handfast/decision';
import { describeObligations, dutiesOf } from '@handfast/obligations';

type Grounds = Pick<ReplyOf<typeof ExplainDecision>, 'failed' | 'terms' | 'limits' | 'quotas'>;

/** One of Cedar's messages, which begins with the id of its rule. */
const RULE_ERROR = /^((?:\S+\/)?policy\d+): (.*)$/s;

/** What a reader needs beside the rules that settled a call, to see why it went as it did. */
export function groundsOf(
  { reason, rules: settling, obligation }: Omit<Decision, 'errors'>,
  content: DecisionContent | undefined,
  rules: Rules | undefined,
): Grounds {
  if (!rules) return { failed: [], terms: [], limits: [], quotas: [] };
  const { engine, policies, terms } = rules;
  const isUnpermitted = reason === 'policy_denied' && settling.length === 0;
  const unmet = terms.obligations.filter(
    (one) => (dutiesOf([one]).gateway[0] ?? one).type === obligation,
  );
  return {
    failed: [...new Set(content?.errors)].flatMap((message) => {
      const [, id, error = ''] = RULE_ERROR.exec(message) ?? [];
      return id ? { id, text: statementOf(rules, id), error } : [];
    }),
    terms: isUnpermitted ? Object.values(engine.statementsOf(policies)) : [],
    limits: describeObligations(unmet),
    quotas: gaugesOf(rules).flatMap((gauge) => {
      const used = content?.inputs.usage?.[keyOfGauge(gauge)];
      return used === undefined ? [] : { ...gauge, used };
    }),
  };
}
