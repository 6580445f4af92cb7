import {
  CALL_ACTION,
  checkAdmission,
  checkGrants,
  evaluateActorChain,
  type Inadmissible,
  labelOf,
} from '@handfast/arpa';
import { type Decision, deny } from './decision.ts';
import type { DecisionInputs, Party } from './inputs.ts';

function denialOf({ agentId, decision, reason_codes: codes, error }: Inadmissible): Decision {
  return deny('authority_denied', { authority: { agentId, outcome: decision, codes, error } });
}

/** Whether the registry lets both parties act. Gives the denial, or nothing. */
export function checkAuthority(
  { callee, time }: Pick<DecisionInputs, 'callee' | 'time'>,
  caller: Party,
): Decision | undefined {
  const refusal = checkAdmission(caller, callee, time);
  return refusal && denialOf(refusal);
}

/**
 * Holds what a message asserts against the registry, and only then asks `decide`. An assertion can
 * refuse a call, and never allows one.
 */
export function withAssertions(inputs: DecisionInputs, decide: () => Decision): Decision {
  const { asserted, token, callee, time } = inputs;
  if (!asserted || token.check !== 'genuine') return decide();
  const { caller } = token;
  const request = { action: CALL_ACTION, resource: callee.agentId, ...asserted.request, time };
  const refusal = checkGrants(caller, request);
  if (!asserted.actors) return refusal ? denialOf(refusal) : decide();

  const actorChain = evaluateActorChain(asserted.actors, caller.agentId, request);
  if (refusal) return { ...denialOf(refusal), actorChain };
  // A chain that offers no evidence is attribution alone: the call stands on its own authority.
  const isAttribution =
    actorChain.lineage_well_formed &&
    asserted.actors.chain?.actors.every(({ proof_ref: proof }) => proof === undefined);
  if (isAttribution || actorChain.effect_admission === 'permit') return { ...decide(), actorChain };
  const isUnsure = ['indeterminate', 'not-evaluated'].includes(actorChain.authority_decision);
  const denial = denialOf({
    agentId: caller.agentId,
    decision: isUnsure ? 'indeterminate' : 'deny',
    reason_codes: [`actor_chain_${labelOf(actorChain).replaceAll('-', '_')}`],
    records: [],
    error: 'ARPA-A2A-TASK-AUTHORITY-MISSING',
  });
  return { ...denial, actorChain };
}
