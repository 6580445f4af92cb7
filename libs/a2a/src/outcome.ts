import type { JsonObject } from './json.ts';
import { isActive, type Part, type Task, type TaskState } from './model.ts';

/** A task as ARP reads it. One that is still running, or that asks a question, has neither member. */
export interface ArpOutcome {
  /** The body of the ARP response. */
  response?: { text: string; a2a_task_id: string; metadata?: JsonObject };
  /** `code` is there when a gateway, and not the agent, ended the task. */
  denial?: { state: TaskState; reason: string; code?: string };
}

const textIn = (parts: Part[] = []): string => parts.flatMap(({ text }) => text || []).join('\n');

/** The status message, else the agent's last turn, else the artifacts. */
export function replyTextOf({ status, history = [], artifacts = [] }: Task): string {
  // What the agent said before the caller's last message, such as a question, is no reply to it.
  const last = history.at(-1);
  return (
    textIn(status.message?.parts) ||
    textIn(last?.role === 'ROLE_AGENT' ? last.parts : []) ||
    textIn(artifacts.flatMap(({ parts }) => parts))
  );
}

/** The metadata of a held task's status message. It tells that task from one that needs a sign-in. */
export const AWAITING_APPROVAL = { awaiting: 'approval' };

export function isHeld({ status: { state, message } }: Pick<Task, 'status'>): boolean {
  return (
    state === 'TASK_STATE_AUTH_REQUIRED' &&
    message?.metadata?.['awaiting'] === AWAITING_APPROVAL.awaiting
  );
}

/** Whether the task goes on without its caller. */
export const isPending = (task: Task): boolean => isActive(task.status.state) || isHeld(task);

export function arpOutcomeOf(task: Task): ArpOutcome {
  const { id, status, metadata } = task;
  const { state } = status;
  if (isPending(task) || state === 'TASK_STATE_INPUT_REQUIRED') return {};
  if (state === 'TASK_STATE_COMPLETED')
    return { response: { text: replyTextOf(task), a2a_task_id: id, metadata } };
  const code = typeof metadata?.['reason'] === 'string' ? metadata['reason'] : undefined;
  return { denial: { state, reason: textIn(status.message?.parts) || state, code } };
}
