import { randomUUID } from 'node:crypto';
import { A2aError, agentMessage, type Message, type Task } from '@handfast/a2a';
import type { Refusal } from '@handfast/contracts';
import { describeReason, isTokenReason, type Reason } from '@handfast/decision';

/** What to do where the token is good, so that pairing again would mend nothing. */
const ADVICE: Partial<Record<Reason, string>> = {
  connection_suspended: 'The same bearer will work again once the connection is resumed.',
  key_invalid: "Send the calling agent's own key.",
  not_connected:
    "The agent's owner can give one with `handfast agreement set` or `handfast pair propose`.",
  workload_token_invalid: 'An admin can see why with `handfast audit explain`.',
  workload_token_expired: 'Send the request again with a new token.',
  identity_unknown: "The calling agent's owner can map it with `handfast identity add`.",
  user_token_invalid: 'An admin can see why with `handfast audit explain`.',
  user_token_expired: 'Send the request again with a new token in Handfast-User.',
  proof_required: 'Send the request again with a proof.',
  proof_invalid: 'Send the request again with a new proof.',
  proof_replayed: 'Send the request again with a new proof.',
};

/** There is no `pairUrl` for a hosted agent's own call, which has no token. */
function explain(
  refusal: Refusal,
  pairUrl: string | undefined,
): { text: string; metadata: Record<string, string> } {
  const { reason, recordId, ongoing } = refusal;
  const text = describeReason(refusal);
  const metadata = { reason, record_id: recordId };
  if (!isTokenReason(reason) || !pairUrl) return { text, metadata };
  if (ongoing)
    return {
      text: `${text} The message was taken, so do not send it again. Get the task ${ongoing.taskId} with the new bearer.`,
      metadata: {
        ...metadata,
        pair: pairUrl,
        task_id: ongoing.taskId,
        context_id: ongoing.contextId,
      },
    };
  if (ADVICE[reason]) return { text: `${text} ${ADVICE[reason]}`, metadata };
  return {
    text: `${text} Pair at ${pairUrl} and send the message afresh, with the new bearer.`,
    metadata: { ...metadata, pair: pairUrl },
  };
}

/** RFC-0005 answers a refused send with a task. This one is not stored, so strangers cost no space. */
export function refusalTaskOf(refusal: Refusal, sent: Message, pairUrl?: string): Task {
  const { text, metadata } = explain(refusal, pairUrl);
  const [id, contextId] = [randomUUID(), sent.contextId ?? randomUUID()];
  const state = isTokenReason(refusal.reason) ? 'TASK_STATE_AUTH_REQUIRED' : 'TASK_STATE_REJECTED';
  const message = { ...agentMessage(randomUUID(), text), taskId: id, contextId };
  return {
    id,
    contextId,
    status: { state, message, timestamp: new Date().toISOString() },
    artifacts: [],
    history: [],
    metadata,
  };
}

/** For every method but a send. */
export function refusalErrorOf(refusal: Refusal, pairUrl: string | undefined): A2aError {
  const { text, metadata } = explain(refusal, pairUrl);
  return new A2aError(
    isTokenReason(refusal.reason) ? 'UNAUTHENTICATED' : 'PERMISSION_DENIED',
    text,
    { metadata },
  );
}
