import { ARP_EXTENSION_URI } from '@handfast/arp';
import { type AuthorityRequest, deny, isAffirmative } from './authority.ts';
import { CALL_ACTION, type Chain } from './grant.ts';
import { mayAct } from './lifecycle.ts';
import { type Evaluation, evaluateEnvelope, evaluateGrants, type Standing } from './standing.ts';

/** `agentId` is whose authority failed, and `error` the A2A profile's code for it. */
export type Inadmissible = Evaluation & { agentId: string; error: string };

/** The restrictions that a gateway can keep for an agent, by its part in the call. */
const KEPT_AS = { caller: 'outbound-only', callee: 'inbound-only' };

/** One that a gateway can keep, however it was typed, in the spelling in which it is kept. */
export function restrictionOf(text: string): string {
  const tidied = text.toLowerCase().replace(/[\s_-]*only$/, '-only');
  return Object.values(KEPT_AS).includes(tidied) ? tidied : text;
}

/** Only a permit invokes, and a conditional answer is one only if its conditions are met. */
function refusalOf(
  agent: Standing,
  part: keyof typeof KEPT_AS,
  evaluation: Evaluation,
): Inadmissible | undefined {
  const { decision, conditions = [], reason_codes: codes } = evaluation;
  const affirmative = isAffirmative(decision);
  if (affirmative && conditions.every((condition) => condition === KEPT_AS[part])) return undefined;
  return {
    ...evaluation,
    reason_codes: affirmative ? [...codes, 'conditions_unmet'] : codes,
    agentId: agent.agentId,
    error: mayAct(agent.status)
      ? 'ARPA-A2A-TASK-AUTHORITY-MISSING'
      : 'ARPA-A2A-CARD-STATUS-CONFLICT',
  };
}

/** The caller's grants that name an action. While it has none, the connection alone decides. */
export function grantsFor({ authority }: Standing, action: string): Chain[] {
  return (authority?.grants ?? []).filter((chain) => {
    const { action_classes: actions = [], prohibitions = [] } = chain.at(-1) ?? {};
    return actions.includes(action) || prohibitions.includes(action);
  });
}

/** Once a caller has been granted an action, it needs a live grant for it as well as a token. */
export function checkGrants(caller: Standing, request: AuthorityRequest): Inadmissible | undefined {
  const chains = grantsFor(caller, request.action);
  if (chains.length === 0) return undefined;
  return refusalOf(caller, 'caller', evaluateGrants(caller, chains, request));
}

/**
 * Whether `caller` may call `callee` on a live connection, which is the callee's owner's grant.
 * Without a caller, only whether the callee may be called.
 */
export function checkAdmission(
  caller: Standing | undefined,
  callee: Standing,
  time: string,
): Inadmissible | undefined {
  const request = { action: CALL_ACTION, resource: callee.agentId, time };
  const connection = { action_classes: [CALL_ACTION], effective_from: time };
  const check = (agent: Standing, part: keyof typeof KEPT_AS): Inadmissible | undefined =>
    // An active agent of which nothing else is known always passes, and most calls are of two such.
    agent.status === 'active' && !agent.authority
      ? undefined
      : refusalOf(agent, part, evaluateEnvelope(agent, connection, request));
  if (!caller) return check(callee, 'callee');
  return (
    check(callee, 'callee') ??
    check(caller, 'caller') ??
    (caller.authority && checkGrants(caller, request))
  );
}

/** The gateway speaks ARP itself. Any other extension that a card requires, the caller must. */
export function checkExtensions(
  callee: Standing,
  required: string[],
  spoken: string[],
): Inadmissible | undefined {
  if (required.every((uri) => uri === ARP_EXTENSION_URI || spoken.includes(uri))) return undefined;
  return {
    ...deny('required_extension_unsupported'),
    records: [],
    agentId: callee.agentId,
    error: 'ARPA-A2A-REQUIRED-EXTENSION-UNSUPPORTED',
  };
}
