import {
  CALL_ACTION,
  type Chain,
  checkAdmission,
  checkExtensions,
  evaluateGrants,
  type Evaluation,
  type EvaluationRequest,
  grantsFor,
  isAffirmative,
  type Standing,
  unsure,
} from '@handfast/arpa';

/** How far a request's own `time` may be from the server's. */
const CLOCK_SKEW_MS = 60_000;

export interface Stored {
  agent: Standing | null;
  /** The principal's grants to it, newest first. */
  chains: Chain[];
  /** For a call to a registered agent. */
  call?: {
    callee: Standing;
    snapshot: string | null;
    requiredExtensions: string[];
    /** A live connection on which the principal, as the callee's owner, lets the agent call. */
    connection: { id: string; expires: string } | null;
  };
}

export type Answer = Evaluation & { error?: string };

/** What the gate would say of a call on that connection, or with that grant. */
function evaluateCall(
  agent: Standing,
  { chains, call }: Required<Stored>,
  request: EvaluationRequest,
  time: string,
): Answer {
  const { callee, connection } = call;
  const refusal =
    checkAdmission(agent, callee, time) ??
    checkExtensions(callee, call.requiredExtensions, request.extensions ?? []);
  if (refusal) return refusal;
  if (call.snapshot === null)
    return { ...unsure('snapshot_missing'), records: [], error: 'ARPA-A2A-SNAPSHOT-MISSING' };
  const asked = { ...request, resource: callee.agentId, time };
  if (connection) {
    const own = grantsFor(agent, CALL_ACTION);
    const { records } = evaluateGrants(agent, own, asked);
    return {
      decision: 'allow',
      reason_codes: ['within_scope'],
      records: [connection.id, ...records],
    };
  }
  const granted = evaluateGrants(agent, chains, asked);
  return isAffirmative(granted.decision)
    ? granted
    : { ...granted, error: 'ARPA-A2A-TASK-AUTHORITY-MISSING' };
}

export function evaluate(stored: Stored, request: EvaluationRequest, time: string): Answer {
  const { agent, chains, call } = stored;
  if (!agent) return { ...unsure('missing_status_record'), records: [] };
  const lacksCallee = request.action === CALL_ACTION && request.resource !== undefined && !call;
  if (lacksCallee) return { ...unsure('missing_status_record'), records: [] };
  const answer = call
    ? evaluateCall(agent, { ...stored, call }, request, time)
    : evaluateGrants(agent, chains, { ...request, time });
  const isNow = Math.abs(Date.parse(request.time ?? time) - Date.parse(time)) <= CLOCK_SKEW_MS;
  return isNow || !isAffirmative(answer.decision)
    ? answer
    : { ...answer, ...unsure('request_time_not_current'), conditions: undefined };
}

/** An answer that rests on a delegation, less what it says of the agents further up the chain. */
export function withoutDelegators({ agent, chains }: Stored, answer: Answer): Answer {
  const held = [...chains, ...(agent?.authority?.grants ?? [])]
    .flatMap((chain) => (chain.length > 1 ? chain.slice(-1) : []))
    .find(({ record_id: id }) => answer.records.includes(id));
  if (!held) return answer;
  const codes = answer.reason_codes.map((code) =>
    /^(delegator|recognition)_/.test(code) ? 'delegation_not_effective' : code,
  );
  return { ...answer, reason_codes: codes, records: [held.record_id] };
}

/** When the first of the records that an answer rests on ends. */
export function endOf({ agent, chains, call }: Stored, { decision, records }: Answer): number {
  if (!isAffirmative(decision)) return Infinity;
  const links = [...chains, ...(agent?.authority?.grants ?? [])]
    .flat()
    .filter(({ record_id: id }) => records.includes(id));
  const dated = [
    ...links,
    ...links.flatMap(({ recognitions = [] }) => recognitions),
    agent?.authority?.recognition,
    call?.callee.authority?.recognition,
    { effective_until: call?.connection?.expires },
  ];
  return Math.min(
    ...dated.map((one) => (one?.effective_until ? Date.parse(one.effective_until) : Infinity)),
  );
}
