import { checksumOf } from '@handfast/json';
import { z } from 'zod';
import { type ArpaRecord, envelopeOf } from './envelope.ts';
import type { Evaluation } from './standing.ts';
import { STATUS_MAX_AGE_SECONDS } from './status.ts';

const POLICY_VERSION = '1';
/** A receipt must cite a record, and a denial may rest on nothing but this rule. */
const DEFAULT_DENY_ID = 'urn:handfast:policy:default-deny';

const Term = z.string().trim().min(1).max(600);

/** Other members are ignored: status and grants come from the registry, never from the asker. */
export const EvaluationRequest = z.object({
  agent: Term,
  principal: Term,
  action: Term,
  resource: Term.optional(),
  purpose: Term.optional(),
  jurisdiction: Term.optional(),
  amount: z
    .union([
      z.number().min(0),
      z.object({ currency: Term.toUpperCase().optional(), value: z.number().min(0) }),
    ])
    .optional(),
  /** The A2A extensions that the agent speaks, for the action `a2a.call`. */
  extensions: z.array(Term).max(64).optional(),
  time: z.iso.datetime({ offset: true }).optional(),
});
export type EvaluationRequest = z.infer<typeof EvaluationRequest>;

export function decisionReceiptOf(
  { decision, reason_codes, conditions, records }: Evaluation,
  given: {
    id: string;
    issuer: string;
    subject: string;
    time: string;
    /** The request as it was sent. */
    request: object;
    statusRecords: string[];
    evidence: string[];
    /** When the first of the records that it rests on ends. */
    notAfter: number;
  },
): ArpaRecord {
  const { id, issuer, time, notAfter } = given;
  const left = Math.floor((notAfter - Date.parse(time)) / 1000);
  const seconds = Math.max(0, Math.min(STATUS_MAX_AGE_SECONDS, left));
  return {
    ...envelopeOf(['decision_receipt', id], given),
    effective_until: new Date(Date.parse(time) + seconds * 1000).toISOString(),
    request_digest: checksumOf(given.request),
    decision,
    reason_codes,
    ...(conditions && { conditions }),
    evaluated_authority_records: records.length > 0 ? records : [DEFAULT_DENY_ID],
    evaluated_status_records: given.statusRecords,
    evaluated_policy_version: POLICY_VERSION,
    evaluation_time: time,
    evaluator_identity: issuer,
    validity_duration_seconds: seconds,
    freshness_metadata: { max_status_age_seconds: STATUS_MAX_AGE_SECONDS, observed_at: time },
    evidence: given.evidence,
  };
}

/** What is known of a task that has ended. */
export const Execution = z.object({
  taskId: z.string(),
  contextId: z.string(),
  connectionId: z.string(),
  decisionId: z.string(),
  action: z.string(),
  protocolVersion: z.string(),
  /** In lower case, such as `completed`. */
  state: z.string(),
  /** Why the gateway, and not the agent, ended it. */
  reason: z.string().nullable(),
  startedAt: z.string(),
  endedAt: z.string(),
  artifactDigests: z.array(z.string()),
});
export type Execution = z.infer<typeof Execution>;

function resultOf({ state, artifactDigests }: Execution, allowed: boolean): string {
  if (!allowed) return 'denied';
  if (state === 'completed') return 'success';
  return artifactDigests.length > 0 ? 'partial' : 'failure';
}

export function executionReceiptOf(
  execution: Execution,
  given: {
    issuer: string;
    agentId: string;
    snapshot: string;
    interfaceUri: string | null;
    allowed: boolean;
  },
): ArpaRecord {
  const { taskId, endedAt: time } = execution;
  const { issuer, agentId: subject, snapshot } = given;
  return {
    ...envelopeOf(['execution_receipt', `urn:uuid:${taskId}`], { issuer, subject, time }),
    task_id: taskId,
    agent_id: subject,
    agent_version: `sha256:${snapshot}`,
    deployment_id: issuer,
    authority_envelope_id: execution.connectionId,
    authority_decision_receipt: execution.decisionId,
    action_class: execution.action,
    start_time: execution.startedAt,
    completion_time: time,
    result: resultOf(execution, given.allowed),
    error_or_exception: execution.reason,
    interaction_protocol: 'A2A',
    interaction_protocol_version: execution.protocolVersion,
    interaction_context_id: execution.contextId,
    interaction_interface_uri: given.interfaceUri,
    interaction_terminal_state: execution.state,
    artifact_digests: [...new Set(execution.artifactDigests)],
    evidence: [`${issuer}/snapshots/${snapshot}`],
  };
}
