import {
  type Artifact,
  type Message,
  type Task as WireTask,
  type TaskStatus,
  withReplyInBoth,
  withSomePart,
} from '@handfast/a2a';
import type { Task } from './task.ts';
import { contentOf, latestArtifactIdsOf } from './trail.ts';

/** What earlier turns left in the artifacts, such as a question, is no reply to the latest. */
function statusOf(task: Task, artifacts: Artifact[]): TaskStatus {
  const { id, status, decisionIds } = task;
  if (decisionIds.length === 1) return status;
  const latest = latestArtifactIdsOf(task);
  const made = artifacts.filter(({ artifactId }) => latest.has(artifactId));
  return withReplyInBoth({ id, status, artifacts: made }).status;
}

/** The task as its caller sees it: under our ids, never the runtime's. */
export function viewOf(task: Task): WireTask {
  const { id, contextId, reason } = task;
  const { history, artifacts, metadata } = contentOf(task);
  const status = statusOf(task, artifacts);
  const ours = (message: Message): Message => ({ ...message, taskId: id, contextId });
  const actorChain = task.turn?.message.metadata?.['actorChain'];
  return {
    id,
    contextId,
    status: { ...status, message: status.message && ours(status.message) },
    artifacts: artifacts.map(withSomePart),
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
