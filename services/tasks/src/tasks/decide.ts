import { agentMessage, AWAITING_APPROVAL, isTerminal, type TaskState } from '@handfast/a2a';
import type { Progress, TaskEvent, Turn, WaitsFor } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { NewEvent } from '@handfast/event-log';
import { configurePush, decidePush } from './decide-push.ts';
import {
  assertWaiting,
  type Command,
  type Ending,
  idsOf,
  isUnderWay,
  type Opening,
  sizeOf,
  type Task,
  taskNotFound,
} from './task.ts';
import { isAnotherUsers } from './user.ts';

type Event = NewEvent<TaskEvent>;
type Subject = Pick<Opening, 'id' | 'access' | 'decisionId'> & Pick<Task, 'approvedAt'>;

/** The task already has the turn that this decision allowed, so it must not be delivered again. */
export class RepeatedTurn extends Error {
  constructor(readonly task: Task) {
    super('The turn is already committed.');
  }
}

export class TaskTooLarge extends HandfastError {
  constructor(maxSize: number) {
    super(
      'limit_exceeded',
      `The task would be over the limit of ${maxSize} bytes (HANDFAST_MAX_TASK_SIZE).`,
      { fields: { limit: maxSize, setting: 'HANDFAST_MAX_TASK_SIZE' } },
    );
  }
}

function open(task: Task | null, opening: Opening, replica: string | null, turn?: Turn): Event {
  const { id: taskId, access, contextId, dialect, decisionId } = opening;
  const { caller, callee, user, userIssuer } = access;
  if (!task)
    return {
      type: 'TaskSubmitted',
      data: { ...idsOf(taskId, access), caller, callee, decisionId, dialect, worker: replica },
      content: { user, userIssuer, contextId, turn },
    };
  if (task.erased || isAnotherUsers(task, access)) throw taskNotFound();
  if (task.decisionIds.includes(decisionId)) throw new RepeatedTurn(task);
  assertWaiting(task);
  return {
    type: 'TaskContinued',
    data: { ...idsOf(taskId, access), decisionId, worker: replica },
    content: { user, userIssuer, turn },
  };
}

/** A push config is committed with its turn, so its receiver misses nothing that follows. */
function begin(task: Task | null, opening: Opening, replica: string | null, turn: Turn): Event[] {
  const opened = open(task, opening, replica, turn);
  return opening.push ? [opened, configurePush(task, opening, opening.push)] : [opened];
}

function claim({ id: taskId, access, status, waitsFor }: Task, replica: string): Event {
  const state = waitsFor === 'approval' ? 'TASK_STATE_WORKING' : status.state;
  const data = { ...idsOf(taskId, access), worker: replica, state };
  return { type: 'DeliveryClaimed', data };
}

/** A2A's state for a task that awaits someone's approval is `AUTH_REQUIRED`. */
function defer(subject: Subject, current: TaskState, waitsFor: WaitsFor, text?: string): Event {
  const { id: taskId, access, decisionId } = subject;
  const state = waitsFor === 'approval' ? 'TASK_STATE_AUTH_REQUIRED' : current;
  const metadata = waitsFor === 'approval' ? AWAITING_APPROVAL : undefined;
  const message =
    text === undefined ? undefined : { ...agentMessage(`${decisionId}-wait`, text), metadata };
  return {
    type: 'DeliveryDeferred',
    data: { ...idsOf(taskId, access), decisionId, state, waitsFor },
    content: message || state !== current ? { status: { state, message } } : undefined,
  };
}

function report(
  { id: taskId, access, decisionId, approvedAt }: Subject,
  state: TaskState,
  progress: Progress,
  reason: string | null,
): Event {
  const data = { ...idsOf(taskId, access), decisionId, state, reason };
  if (!isTerminal(state)) return { type: 'TaskProgressed', data, content: progress };
  return {
    type: 'TaskFinished',
    data: approvedAt ? { ...data, approvedAt } : data,
    content: progress,
  };
}

function end(subject: Subject, { state, reason, text, details = [] }: Ending): Event {
  const said = agentMessage(`${subject.id}-end`, text);
  const status = { state, message: { ...said, parts: [...said.parts, ...details] } };
  return report(subject, state, { status }, reason);
}

/** Whatever the runtime says after it has ended the turn is left out. */
function advance(task: Task, steps: Progress[]): Event[] {
  const events: Event[] = [];
  let { state } = task.status;
  for (const step of steps) {
    state = step.status?.state ?? state;
    events.push(report(task, state, step, null));
    if (!isUnderWay(state)) break;
  }
  return events;
}

function change(task: Task, command: Exclude<Command, { opening: Opening }>): Event[] {
  const { state } = task.status;
  switch (command.type) {
    case 'ConfigurePush':
    case 'EndPush':
      return task.erased ? [] : decidePush(task, command);
    case 'Cancel':
      return isTerminal(state) ? [] : [end(task, command.ending)];
    case 'TakeOver':
      return task.replica === command.from ? [claim(task, command.replica)] : [];
    case 'Claim':
      if (task.waitsFor === command.waitsFor && task.decisionId === command.decisionId)
        return [claim(task, command.replica)];
      throw new HandfastError('task_not_waiting', 'The task is no longer waiting for this.');
    default:
      return changeTurn(task, command);
  }
}

function changeTurn(
  task: Task,
  command: Extract<Command, { type: 'Defer' | 'GiveUp' | 'Progress' }>,
): Event[] {
  // The task was canceled or taken over meanwhile, and the first to be recorded wins.
  const isOpen =
    command.replica === undefined ? task.replica !== null : task.replica === command.replica;
  if (!isOpen || task.decisionId !== command.decisionId) return [];
  if (command.type === 'GiveUp') return [end(task, command.ending)];
  if (command.type === 'Defer') return [defer(task, task.status.state, command.waitsFor)];
  const { progress, rider } = command;
  return advance(task, [progress].flat()).map((event, index) =>
    rider && index === 0 ? { ...event, rider } : event,
  );
}

function eventsOf(task: Task | null, command: Command): Event[] {
  switch (command.type) {
    case 'Deliver':
      return begin(task, command.opening, command.replica, command.turn);
    case 'Queue': {
      const { opening, turn, waitsFor, text } = command;
      const state = task ? 'TASK_STATE_WORKING' : 'TASK_STATE_SUBMITTED';
      return [...begin(task, opening, null, turn), defer(opening, state, waitsFor, text)];
    }
    case 'Reject':
      return [open(task, command.opening, null), end(command.opening, command.ending)];
    default:
      if (!task) throw taskNotFound();
      return change(task, command);
  }
}

/** A task that is full takes no more messages or output, but can always be ended. */
export function decide(task: Task | null, command: Command, maxSize: number): Event[] {
  const events = eventsOf(task, command);
  const grows = 'turn' in command || 'progress' in command || 'push' in command;
  if (
    grows &&
    events.reduce((sum, { content }) => sum + sizeOf(content), task?.size ?? 0) > maxSize
  )
    throw new TaskTooLarge(maxSize);
  return events;
}
