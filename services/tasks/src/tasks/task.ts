import {
  agentMessage,
  type Artifact,
  type Dialect,
  isActive,
  isTerminal,
  type JsonObject,
  type Message,
  type TaskState,
} from '@handfast/a2a';
import type { Access, TaskEvent, Turn } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Decider, NewEvent } from '@handfast/event-log';
import { applyProgress, type Progress } from './progress.ts';

export interface Task {
  id: string;
  /** How many events it has. */
  version: number;
  access: Access;
  contextId: string;
  /** The dialect of the request that made it. */
  dialect: Dialect;
  status: { state: TaskState; message?: Message; timestamp: string };
  history: Message[];
  artifacts: Artifact[];
  metadata?: JsonObject;
  /** The latest turn, when it began, and the decision on it. A denied message is not kept. */
  turn?: Turn;
  turnAt: string;
  decisionId: string;
  /** The replica that is delivering the turn. */
  worker: string | null;
  /** What the runtime calls the task. Callers never see it. */
  remote?: { taskId: string; contextId?: string };
  /** Whether the runtime has answered the latest turn, and so is known to have it. */
  delivered: boolean;
  /** Why the gateway, and not the runtime, ended it. */
  reason: string | null;
}

/** An end that the gateway puts to a task. `text` tells the caller. */
export interface Ending {
  state: 'TASK_STATE_FAILED' | 'TASK_STATE_CANCELED' | 'TASK_STATE_REJECTED';
  reason: string;
  text: string;
}

/** What a decided message brings to its task, be that new or waiting. */
export interface Opening {
  id: string;
  access: Access;
  contextId: string;
  dialect: Dialect;
  decisionId: string;
}

export type Command =
  | { type: 'Deliver'; opening: Opening; turn: Turn; worker: string }
  | { type: 'Reject'; opening: Opening; ending: Ending }
  | { type: 'TakeOver'; from: string; worker: string }
  | { type: 'Progress'; worker: string; decisionId: string; progress: Progress }
  | { type: 'GiveUp'; worker: string; decisionId: string; ending: Ending }
  | { type: 'Cancel'; ending: Ending };

type Event = NewEvent<TaskEvent>;

export function taskNotFound(): HandfastError {
  return new HandfastError('task_not_found', 'Task not found.');
}

export function assertWaiting({ status: { state } }: Task): void {
  if (isTerminal(state))
    throw new HandfastError(
      'task_not_waiting',
      'The task is over. Send a new message, without its id.',
    );
  if (isActive(state))
    throw new HandfastError(
      'task_not_waiting',
      'The task is running, and is not waiting for a message.',
    );
}

function open(task: Task | null, opening: Opening, turn: Turn | undefined): Event {
  const { id: taskId, access, contextId, dialect, decisionId } = opening;
  if (!task)
    return {
      type: 'TaskSubmitted',
      data: { taskId, ...access, decisionId, dialect },
      content: { contextId, turn },
    };
  assertWaiting(task);
  return {
    type: 'TaskContinued',
    data: { taskId, connectionId: access.connectionId, decisionId },
    content: { turn },
  };
}

type Subject = Pick<Opening, 'id' | 'access' | 'decisionId'>;

function claim({ id: taskId, access }: Subject, worker: string): Event {
  return { type: 'DeliveryClaimed', data: { taskId, connectionId: access.connectionId, worker } };
}

function report(
  { id: taskId, access, decisionId }: Subject,
  state: TaskState,
  progress: Progress,
  reason: string | null,
): Event {
  const data = { taskId, connectionId: access.connectionId, decisionId, state, reason };
  return { type: isTerminal(state) ? 'TaskFinished' : 'TaskProgressed', data, content: progress };
}

function end(subject: Subject, { state, reason, text }: Ending): Event {
  return report(
    subject,
    state,
    { status: { state, message: agentMessage(`${subject.id}-end`, text) } },
    reason,
  );
}

export const taskDecider: Decider<Task, Command, TaskEvent> = {
  decide(task, command) {
    if (command.type === 'Deliver')
      return [open(task, command.opening, command.turn), claim(command.opening, command.worker)];
    if (command.type === 'Reject')
      return [open(task, command.opening, undefined), end(command.opening, command.ending)];
    if (!task) throw taskNotFound();

    if (command.type === 'Cancel')
      return isTerminal(task.status.state) ? [] : [end(task, command.ending)];
    if (command.type === 'TakeOver')
      return task.worker === command.from ? [claim(task, command.worker)] : [];
    // The task was canceled or taken over meanwhile, and the first to be recorded wins.
    if (task.worker !== command.worker || task.decisionId !== command.decisionId) return [];
    if (command.type === 'GiveUp') return [end(task, command.ending)];
    return [
      report(task, command.progress.status?.state ?? task.status.state, command.progress, null),
    ];
  },

  evolve(task, event) {
    const { version, time } = event;
    if (event.type === 'TaskSubmitted' || event.type === 'TaskContinued') {
      const { contextId, turn } = event.content as { contextId: string; turn?: Turn };
      const status = { state: 'TASK_STATE_SUBMITTED', timestamp: time } as const;
      const history = [...(task?.history ?? []), ...(turn ? [turn.message] : [])];
      const opened = {
        version,
        history,
        turn,
        turnAt: time,
        decisionId: event.data.decisionId,
        worker: null,
        delivered: false,
        reason: null,
      };
      if (event.type === 'TaskContinued') {
        return task && { ...task, ...opened, status: { ...status, state: 'TASK_STATE_WORKING' } };
      }
      const { taskId: id, connectionId, caller, callee, dialect } = event.data;
      return {
        ...opened,
        id,
        access: { connectionId, caller, callee },
        contextId,
        dialect,
        status,
        artifacts: [],
      };
    }
    if (!task) return null;
    if (event.type === 'DeliveryClaimed') return { ...task, version, worker: event.data.worker };
    const { state, reason } = event.data;
    const worker = isActive(state) ? task.worker : null;
    return {
      ...applyProgress(task, event.content as Progress, time),
      version,
      reason,
      worker,
      delivered: true,
    };
  },
};
