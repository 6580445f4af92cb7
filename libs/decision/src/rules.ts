import type { Terms } from '@handfast/arp';
import type { CedarEngine, PolicySet } from '@handfast/cedar';
import { type Guardrail, policiesOf } from './guardrails.ts';

/** The documents that a decision's inputs name by digest, and the engine that evaluates them. */
export interface Rules {
  terms: Terms;
  policies: PolicySet;
  guardrails?: Guardrail[];
  engine: CedarEngine;
}

export function rulesOf(
  engine: CedarEngine,
  terms: Terms,
  termsDigest: string,
  guardrails?: Guardrail[],
): Rules {
  return {
    terms,
    policies: { id: termsDigest, sources: terms.cedar_policies },
    guardrails,
    engine,
  };
}

/** Without the guardrails that are only observed, which must be the cause of no denial. */
export function enforcedOf(rules: Rules): Rules {
  return { ...rules, guardrails: rules.guardrails?.filter(({ observe }) => !observe) };
}

export function policySetsOf({ policies, guardrails = [] }: Rules): PolicySet[] {
  return [policies, ...guardrails.map(policiesOf)];
}
