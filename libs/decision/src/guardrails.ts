import type { CedarEngine, CedarRequest, PolicySet } from '@handfast/cedar';
import { sha256 } from '@handfast/evidence';
import { type Decision, deny } from './decision.ts';
import type { GuardrailRef } from './inputs.ts';

/** One version of an operator's rules, which can only forbid. */
export interface Guardrail extends GuardrailRef {
  source: string;
}

export function guardrailOf(guardrail: Omit<Guardrail, 'digest'>): Guardrail {
  return { ...guardrail, digest: sha256(guardrail.source) };
}

/** Without a `permit`, Cedar would deny every request, and an error in a `forbid` would not show. */
export function policiesOf({ digest, source }: Pick<Guardrail, 'digest' | 'source'>): PolicySet {
  return { id: `guardrail ${digest}`, sources: [source, 'permit (principal, action, resource);'] };
}

/** What a guardrail's statements are known by, as in `no-secrets@2/policy0`. */
export const rulePrefixOf = ({ name, version }: GuardrailRef): string => `${name}@${version}/`;

/** Gives the denial, or nothing. */
export function checkGuardrails(
  engine: CedarEngine,
  guardrails: Guardrail[],
  requests: CedarRequest[],
): Decision | undefined {
  for (const guardrail of guardrails) {
    for (const request of requests) {
      const { decision, reason, rules, errors } = engine.evaluate(policiesOf(guardrail), request);
      if (decision === 'allow') continue;
      const prefixed = (text: string): string => rulePrefixOf(guardrail) + text;
      return deny(reason === 'forbidden' ? 'guardrail_denied' : 'guardrail_error', {
        rules: rules.map(prefixed),
        errors: errors.map(prefixed),
      });
    }
  }
  return undefined;
}
