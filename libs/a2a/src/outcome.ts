import { isActive, type Part, type Task } from './model.ts';

export const textIn = (parts: Part[] = []): string =>
  parts.flatMap(({ text }) => text || []).join('\n');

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
