import { isDeepStrictEqual } from 'node:util';
import type { Artifact, Message, Task as WireTask, TaskStatus, Update } from '@handfast/a2a';
import type { Progress } from '@handfast/contracts';
import type { Task } from './task.ts';
import { contentOf } from './trail.ts';

function artifactChange(
  known: Artifact | undefined,
  artifact: Artifact,
): NonNullable<Progress['artifacts']> {
  if (isDeepStrictEqual(known, artifact)) return [];
  const count = known?.parts.length ?? 0;
  const isExtended = isDeepStrictEqual(known, {
    ...artifact,
    parts: artifact.parts.slice(0, count),
  });
  return [
    isExtended
      ? { artifact: { ...artifact, parts: artifact.parts.slice(count) }, append: true }
      : { artifact },
  ];
}

/** The runtime has the message, so from here the task is under way. */
function underWay({ state, message }: TaskStatus): NonNullable<Progress['status']> {
  return { state: state === 'TASK_STATE_SUBMITTED' ? 'TASK_STATE_WORKING' : state, message };
}

/** Compares the runtime's answer with the task. Gives nothing if it holds no news. */
export function progressOf(
  task: Task,
  reply: { task: WireTask } | { message: Message },
): Progress | undefined {
  if ('message' in reply)
    return { status: { state: 'TASK_STATE_COMPLETED', message: reply.message } };
  const { id: taskId, contextId, artifacts = [], history = [], metadata = {} } = reply.task;
  const status = underWay(reply.task.status);
  const content = contentOf(task);
  const seen = new Set([...content.history, status.message].map((message) => message?.messageId));
  const said = history.filter(
    ({ role, messageId }) => role === 'ROLE_AGENT' && !seen.has(messageId),
  );
  const known = new Map(content.artifacts.map((artifact) => [artifact.artifactId, artifact]));
  const changed = artifacts.flatMap((artifact) =>
    artifactChange(known.get(artifact.artifactId), artifact),
  );
  const isSameStatus =
    task.delivered &&
    status.state === task.status.state &&
    isDeepStrictEqual(status.message, task.status.message);
  const isSameMetadata = Object.entries(metadata).every(([name, value]) =>
    isDeepStrictEqual(value, content.metadata?.[name]),
  );
  const progress: Progress = {
    ...(!isSameStatus && { status }),
    ...(said.length > 0 && { history: said }),
    ...(changed.length > 0 && { artifacts: changed }),
    ...(!isSameMetadata && { metadata }),
    ...(taskId !== task.remote?.taskId && { remote: { taskId, contextId } }),
  };
  return Object.keys(progress).length > 0 ? progress : undefined;
}

/** A run of the runtime's stream events as few steps as keep their order: one for each status. */
export function progressOfUpdates(updates: Update[]): Progress[] {
  const steps: Progress[] = [];
  let step: Progress | undefined;
  for (const update of updates) {
    if (!step || step.status) steps.push((step = {}));
    if ('statusUpdate' in update) {
      step.status = underWay(update.statusUpdate.status);
      step.metadata = update.statusUpdate.metadata;
    } else {
      const { artifact, append, lastChunk, metadata } = update.artifactUpdate;
      (step.artifacts ??= []).push({ artifact, append, lastChunk, metadata });
    }
  }
  return steps;
}
