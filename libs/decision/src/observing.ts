import type { CedarEngine } from '@handfast/cedar';
import type { Guardrail } from './guardrails.ts';
import type { DecisionInputs, Observing, Party } from './inputs.ts';
import { type Rules, rulesOf } from './rules.ts';

/** What stands for the DID of a caller that has no credential. */
export const ANONYMOUS = 'anonymous';

/** A bearer that is nothing of this gateway's, such as the runtime's own old key, is as good as none. */
export function lacksCredential({ token, proof }: DecisionInputs): boolean {
  if (token.check !== 'missing' && token.check !== 'malformed') return false;
  return !proof || proof.check === 'unknown_issuer';
}

/** Whether the want of a credential, or of a connection, is overlooked. Nothing else ever is. */
export function isWaived(inputs: DecisionInputs): boolean {
  const { observing, token, proof, time } = inputs;
  if (!observing || !(Date.parse(time) < Date.parse(observing.until))) return false;
  if (!observing.caller) return lacksCredential(inputs) && observing.source === 'named';
  return token.check === 'unpaired' && (!proof || proof.check === 'valid');
}

/** The registered agent that makes the call, if that is known. */
export function callerOf({ token, observing }: DecisionInputs): Party | undefined {
  return token.check === 'genuine' ? token.caller : observing?.caller;
}

/** In place of signed terms: they permit all and oblige nothing, which leaves the guardrails. */
export function observedRulesOf(
  engine: CedarEngine,
  callee: string,
  { id, calleeOwner, caller, until }: Observing,
  guardrails?: Guardrail[],
): Rules {
  const terms = {
    connection_id: id,
    issuer: calleeOwner,
    subject: callee,
    audience: caller?.did ?? ANONYMOUS,
    purpose: 'Observing',
    cedar_policies: ['permit (principal, action, resource);'],
    obligations: [],
    scope_catalog_version: '',
    expires: until,
  };
  return rulesOf(engine, terms, 'observing', guardrails);
}
