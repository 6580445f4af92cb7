import {
  CALL_ACTION,
  checkAdmission,
  checkGrants,
  evaluateActorChain,
  evaluateGrants,
  grantsFor,
  type Inadmissible,
  labelOf,
} from '@handfast/arpa';
import { type Decision, deny } from './decision.ts';
import type { DecisionInputs, Party } from './inputs.ts';
import { callerOf } from './observing.ts';
import { isOriginOf, userIn } from './user.ts';

const STILL_ALLOWED: Decision = { decision: 'allow', reason: 'permitted', rules: [], errors: [] };

function denialOf({ agentId, decision, reason_codes: codes, error }: Inadmissible): Decision {
  return deny('authority_denied', { authority: { agentId, outcome: decision, codes, error } });
}

/** Whether the registry lets both parties act. Gives the denial, or nothing. */
export function checkAuthority(
  { callee, time }: Pick<DecisionInputs, 'callee' | 'time'>,
  caller: Party | undefined,
): Decision | undefined {
  const refusal = checkAdmission(caller, callee, time);
  return refusal && denialOf(refusal);
}

/**
 * Holds what a message asserts against the registry, and only then asks `decide`. An assertion can
 * refuse a call, and never allows one.
 */
export function withAssertions(inputs: DecisionInputs, decide: () => Decision): Decision {
  const { asserted, callee, time } = inputs;
  const caller = callerOf(inputs);
  if (!asserted || !caller) return decide();
  const request = { action: CALL_ACTION, resource: callee.agentId, ...asserted.request, time };
  const refusal = checkGrants(caller, request);
  if (!asserted.actors) return refusal ? denialOf(refusal) : decide();

  const actorChain = evaluateActorChain(asserted.actors, caller.agentId, request);
  if (refusal) return { ...denialOf(refusal), actorChain };
  const refuse = (decision: Inadmissible['decision'], label: string): Decision => ({
    ...denialOf({
      agentId: caller.agentId,
      decision,
      reason_codes: [`actor_chain_${label.replaceAll('-', '_')}`],
      records: [],
      error: 'ARPA-A2A-TASK-AUTHORITY-MISSING',
    }),
    actorChain,
  });
  const [{ chain }, user] = [asserted.actors, userIn(inputs.user)];
  if (chain && user && !isOriginOf(chain, user)) return refuse('deny', 'other-user');
  // A chain that offers no evidence is attribution alone: the call stands on its own authority.
  const isAttribution =
    actorChain.lineage_well_formed &&
    chain?.actors.every(({ proof_ref: proof }) => proof === undefined);
  if (isAttribution || actorChain.effect_admission === 'permit') return { ...decide(), actorChain };
  const isUnsure = ['indeterminate', 'not-evaluated'].includes(actorChain.authority_decision);
  return refuse(isUnsure ? 'indeterminate' : 'deny', labelOf(actorChain));
}

/** For an allow that is renewed: the denial that its assertions would get now, or nothing. */
export function checkAssertions(inputs: DecisionInputs): Decision | undefined {
  const decision = withAssertions(inputs, () => STILL_ALLOWED);
  return decision.decision === 'deny' ? decision : undefined;
}

/**
 * The inputs with only those of the caller's grants that settle this call, which gives the same
 * decision. The rest tell of its dealings with others, and must stay out of the record.
 */
export function withDecidingGrants(inputs: DecisionInputs): DecisionInputs {
  const { token, observing, callee, time, asserted } = inputs;
  const caller = callerOf(inputs);
  if (!caller?.authority?.grants) return inputs;
  const call = { action: CALL_ACTION, resource: callee.agentId, time };
  const deciding = [call, { ...call, ...asserted?.request }].flatMap(
    (request) => evaluateGrants(caller, grantsFor(caller, request.action), request).records,
  );
  const grants = caller.authority.grants.filter((chain) =>
    deciding.includes(chain.at(-1)?.record_id ?? ''),
  );
  const narrowed = { ...caller, authority: { ...caller.authority, grants } };
  return token.check === 'genuine'
    ? { ...inputs, token: { ...token, caller: narrowed } }
    : { ...inputs, observing: observing && { ...observing, caller: narrowed } };
}
