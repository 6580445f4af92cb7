import type { Terms } from '@handfast/arp';
import { evaluateAuthority, isAffirmative, statusDocumentOf } from '@handfast/arpa';
import { type Decision, deny } from './decision.ts';
import type { DecisionInputs, Party } from './inputs.ts';

const TOKEN_FAULTS = {
  missing: 'token_missing',
  malformed: 'token_malformed',
  foreign: 'token_foreign',
  unknown: 'connection_unknown',
  forged: 'token_forged',
} as const;

const CALL_ACTION = 'a2a.call';

/** Whether the caller may use the connection at all. Gives the denial, or nothing. */
export function checkAccess(
  inputs: DecisionInputs,
  terms: Terms | undefined,
): Decision | undefined {
  const { token, callee, time } = inputs;
  if (token.check !== 'genuine') return deny(TOKEN_FAULTS[token.check]);
  if (!terms || token.status === 'proposed') return deny('connection_unknown');
  if (token.status === 'revoked') return deny('connection_revoked');
  if (!(Date.parse(time) < Date.parse(terms.expires))) return deny('token_expired');
  if (token.status === 'suspended') return deny('connection_suspended');
  // Both parties hold the same bearer, but only the subject's owner granted anything.
  if (terms.subject !== callee.did) return deny('direction_not_granted');
  return checkAuthority(callee, terms, time) ?? checkAuthority(token.caller, terms, time);
}

/** The connection is the grant. The status was read for this decision, so it is fresh at `time`. */
function checkAuthority(
  { agentId, status }: Party,
  terms: Terms,
  time: string,
): Decision | undefined {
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
