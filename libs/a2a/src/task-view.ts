import { MAX_PARTS, type Message, type Part, type Task, type Update } from './model.ts';
import { isBlank, withTextJoined } from './parts.ts';

export function agentMessage(messageId: string, text: string): Message {
  return { messageId, role: 'ROLE_AGENT', parts: [{ text }] };
}

/** Of the artifact that holds a reply which came in messages. */
export const REPLY_ID = 'reply';

const isInline = (part: Part): boolean => part.raw === undefined;

/**
 * RFC-0005 reads a reply from the status message, and A2A from the artifacts. Whichever of the two
 * a completed task lacks is filled from the other. A file's bytes are not copied into the message.
 */
export function withReplyInBoth(task: Task): Task {
  const { id: taskId, contextId, status, artifacts = [] } = task;
  if (status.state !== 'TASK_STATE_COMPLETED') return task;
  if (status.message) {
    if (artifacts.some(({ parts }) => !isBlank(parts))) return task;
    const others = artifacts.filter(({ artifactId }) => artifactId !== REPLY_ID);
    const reply = { artifactId: REPLY_ID, parts: status.message.parts };
    return { ...task, artifacts: [...others, reply] };
  }
  if (artifacts.length === 0) return task;
  const inline = artifacts.flatMap((artifact) => artifact.parts.filter(isInline));
  // A reply that was streamed token by token has more parts than a partner's gateway reads.
  const parts = inline.length > MAX_PARTS ? withTextJoined(inline) : inline;
  const fits = parts.length > 0 && parts.length <= MAX_PARTS;
  const message = {
    ...agentMessage(`${taskId}-reply`, 'The reply is in the artifacts.'),
    taskId,
    contextId,
  };
  return {
    ...task,
    status: { ...status, message: fits ? { ...message, parts } : message },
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
