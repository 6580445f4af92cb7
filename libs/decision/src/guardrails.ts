import type { CedarEngine, CedarRequest, CedarResult, PolicySet } from '@handfast/cedar';
import { sha256 } from '@handfast/evidence';
import { z } from 'zod';
import { type Decision, deny, type Reason } from './decision.ts';

/** `digest` is the SHA-256 of its Cedar text. */
export const GuardrailRef = z.object({
  name: z.string(),
  version: z.int(),
  digest: z.string(),
  /** It runs on each call, and denies none. */
  observe: z.literal(true).optional(),
});
export type GuardrailRef = z.infer<typeof GuardrailRef>;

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

function reasonOf({ reason }: CedarResult): Exclude<Reason, 'permitted'> {
  if (reason === 'input_too_large' || reason === 'input_unrepresentable') return reason;
  return reason === 'forbidden' ? 'guardrail_denied' : 'guardrail_error';
}

/** Whether the call held a value that a guardrail could not be given. */
export function isUnfitForGuardrail(
  { reason, errors }: Decision,
  inForce: GuardrailRef[],
): boolean {
  return (
    (reason === 'input_too_large' || reason === 'input_unrepresentable') &&
    inForce.some((guardrail) => errors[0]?.startsWith(rulePrefixOf(guardrail)))
  );
}

/** Gives the denial, or nothing. */
export function checkGuardrails(
  engine: CedarEngine,
  guardrails: Guardrail[],
  requests: CedarRequest[],
): Decision | undefined {
  for (const guardrail of guardrails) {
    for (const request of requests) {
      const result = engine.evaluate(policiesOf(guardrail), request);
      if (result.decision === 'allow') continue;
      const prefixed = (text: string): string => rulePrefixOf(guardrail) + text;
      return deny(reasonOf(result), {
        rules: result.rules.map(prefixed),
        errors: result.errors.map(prefixed),
      });
    }
  }
  return undefined;
}
