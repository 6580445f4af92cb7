import type { Message, Task as WireTask } from '@handfast/a2a';
import type { Task } from './task.ts';
import { contentOf } from './trail.ts';

/** The task as its caller sees it: under our ids, never the runtime's. */
export function viewOf(task: Task): WireTask {
  const { id, contextId, status, reason } = task;
  const { history, artifacts, metadata } = contentOf(task);
  const ours = (message: Message): Message => ({ ...message, taskId: id, contextId });
  const actorChain = task.turn?.message.metadata?.['actorChain'];
  return {
    id,
    contextId,
    status: { ...status, message: status.message && ours(status.message) },
    artifacts,
    history: history.map(ours),
    metadata: {
      ...metadata,
      ...(actorChain !== undefined && { actorChain }),
      connection_id: task.access.connectionId,
      record_id: task.decisionId,
      ...(reason && { reason }),
    },
  };
}
