import {
  isPending,
  type JsonObject,
  replyTextOf,
  type Task,
  type TaskState,
  textIn,
} from '@handfast/a2a';

/** A task as ARP reads it. One that is still running, or that asks a question, has neither member. */
export interface ArpOutcome {
  /** The body of the ARP response. */
  response?: { text: string; a2a_task_id: string; metadata?: JsonObject };
  /** `code` is there when a gateway, and not the agent, ended the task. */
  denial?: { state: TaskState; reason: string; code?: string };
}

export function arpOutcomeOf(task: Task): ArpOutcome {
  const { id, status, metadata } = task;
  const { state } = status;
  if (isPending(task) || state === 'TASK_STATE_INPUT_REQUIRED') return {};
  if (state === 'TASK_STATE_COMPLETED')
    return { response: { text: replyTextOf(task), a2a_task_id: id, metadata } };
  const code = typeof metadata?.['reason'] === 'string' ? metadata['reason'] : undefined;
  return { denial: { state, reason: textIn(status.message?.parts) || state, code } };
}
