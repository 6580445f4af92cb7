import { isDeepStrictEqual } from 'node:util';
import type { Artifact, JsonObject, Message, Task as WireTask, TaskState } from '@handfast/a2a';
import type { Task } from './task.ts';

/** What is new about a task. Only this is stored, however often the runtime repeats the rest. */
export interface Progress {
  status?: { state: TaskState; message?: Message };
  /** The agent's messages, other than that of the status. */
  history?: Message[];
  artifacts?: { artifact: Artifact; append?: boolean }[];
  metadata?: JsonObject;
  remote?: Task['remote'];
}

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

/** Compares the runtime's answer with the task. Gives nothing if it holds no news. */
export function progressOf(
  task: Task,
  reply: { task: WireTask } | { message: Message },
): Progress | undefined {
  if ('message' in reply)
    return { status: { state: 'TASK_STATE_COMPLETED', message: reply.message } };
  const { id: taskId, contextId, status, artifacts = [], history = [], metadata } = reply.task;
  const { message } = status;
  // The runtime has the message, so from here the task is under way.
  const state = status.state === 'TASK_STATE_SUBMITTED' ? 'TASK_STATE_WORKING' : status.state;
  const seen = new Set(
    [...task.history, ...(message ? [message] : [])].map(({ messageId }) => messageId),
  );
  const said = history.filter(
    ({ role, messageId }) => role === 'ROLE_AGENT' && !seen.has(messageId),
  );
  const known = new Map(task.artifacts.map((artifact) => [artifact.artifactId, artifact]));
  const changed = artifacts.flatMap((artifact) =>
    artifactChange(known.get(artifact.artifactId), artifact),
  );
  const isSameStatus =
    task.delivered &&
    state === task.status.state &&
    isDeepStrictEqual(message, task.status.message);
  const progress: Progress = {
    ...(!isSameStatus && { status: { state, message } }),
    ...(said.length > 0 && { history: said }),
    ...(changed.length > 0 && { artifacts: changed }),
    ...(metadata && !isDeepStrictEqual(metadata, task.metadata) && { metadata }),
    ...(taskId !== task.remote?.taskId && { remote: { taskId, contextId } }),
  };
  return Object.keys(progress).length > 0 ? progress : undefined;
}

export function applyProgress(task: Task, progress: Progress, time: string): Task {
  const { status, history = [], metadata = task.metadata, remote = task.remote } = progress;
  const artifacts = new Map(task.artifacts.map((artifact) => [artifact.artifactId, artifact]));
  for (const { artifact, append } of progress.artifacts ?? []) {
    const known = append ? artifacts.get(artifact.artifactId) : undefined;
    artifacts.set(artifact.artifactId, {
      ...known,
      ...artifact,
      parts: [...(known?.parts ?? []), ...artifact.parts],
    });
  }
  const message = status?.message;
  const isNew =
    message &&
    !task.history.some(
      ({ role, messageId }) => role === message.role && messageId === message.messageId,
    );
  return {
    ...task,
    status: status ? { ...status, timestamp: time } : task.status,
    history: [...task.history, ...history, ...(isNew ? [message] : [])],
    artifacts: [...artifacts.values()],
    metadata,
    remote,
  };
}
