import type { Message, Part, Task, Update } from './model.ts';

export function agentMessage(messageId: string, text: string): Message {
  return { messageId, role: 'ROLE_AGENT', parts: [{ text }] };
}

const isInline = (part: Part): boolean => part.raw === undefined;

/**
 * RFC-0005 reads a reply from the status message, and A2A from the artifacts. Whichever of the two
 * a completed task lacks is filled from the other. A file's bytes are not copied into the message.
 */
export function withReplyInBoth(task: Task): Task {
  const { id: taskId, contextId, status, artifacts = [] } = task;
  if (status.state !== 'TASK_STATE_COMPLETED') return task;
  if (status.message) {
    return artifacts.length > 0
      ? task
      : { ...task, artifacts: [{ artifactId: 'reply', parts: status.message.parts }] };
  }
  if (artifacts.length === 0) return task;
  const parts = artifacts.flatMap((artifact) => artifact.parts.filter(isInline));
  const message = {
    ...agentMessage(`${taskId}-reply`, 'The reply is in the artifacts.'),
    taskId,
    contextId,
  };
  return {
    ...task,
    status: { ...status, message: parts.length > 0 ? { ...message, parts } : message },
  };
}

export function withTaskIds(update: Update, taskId: string, contextId: string | undefined): Update {
  const ids = { taskId, contextId };
  if ('artifactUpdate' in update) return { artifactUpdate: { ...update.artifactUpdate, ...ids } };
  const { status } = update.statusUpdate;
  const message = status.message && { ...status.message, ...ids };
  return { statusUpdate: { ...update.statusUpdate, ...ids, status: { ...status, message } } };
}

export function withHistoryLength(task: Task, length: number | undefined): Task {
  if (length === undefined) return task;
  return { ...task, history: length === 0 ? undefined : task.history?.slice(-length) };
}
