import type { Terms } from '@handfast/arp';
import { evaluateAuthority, isAffirmative, statusDocumentOf } from '@handfast/arpa';
import { type Decision, deny } from './decision.ts';
import type { DecisionInputs, Party } from './inputs.ts';

const CALL_ACTION = 'a2a.call';

/** Whether the registry lets both parties act. Gives the denial, or nothing. */
export function checkAuthority(
  { callee, time }: DecisionInputs,
  caller: Party,
  terms: Terms,
): Decision | undefined {
  return checkParty(callee, terms, time) ?? checkParty(caller, terms, time);
}

/** The connection is the grant. The status was read for this decision, so it is fresh at `time`. */
function checkParty({ agentId, status }: Party, terms: Terms, time: string): Decision | undefined {
  const { decision, reason_codes: codes } = evaluateAuthority({
    profile: 'B',
    agent_status: statusDocumentOf({
      agentId,
      status,
      effectiveAt: time,
      observedAt: time,
      source: agentId,
    }),
    authority_envelope: {
      action_classes: [CALL_ACTION],
      effective_from: time,
      effective_until: terms.expires,
    },
    request: { action: CALL_ACTION, time },
  });
  return isAffirmative(decision)
    ? undefined
    : deny('authority_denied', { authority: { agentId, codes } });
}
