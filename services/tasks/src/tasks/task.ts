import {
  type Dialect,
  isActive,
  isObject,
  isTerminal,
  type Message,
  type Part,
  type TaskState,
} from '@handfast/a2a';
import {
  lineOf,
  type Access,
  type Progress,
  type TaskEvent,
  type Turn,
  type WaitsFor,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { StoredEvent } from '@handfast/event-log';
import { evolvePushes, type PushCommand, type PushSlot, type SealedPush } from './push-slots.ts';
import type { Trail } from './trail.ts';
import { isAnotherUsers, userDigestOf } from './user.ts';
import type { EndReason } from './end-reasons.ts';

export interface Task {
  id: string;
  /** How many events it has. */
  version: number;
  /** That of its latest turn. It names no bearer, so the work outlasts a rotation. */
  access: Access;
  /** The first end user who had a turn in it. */
  userDigest?: string;
  contextId: string;
  /** The dialect of the request that made it. */
  dialect: Dialect;
  status: { state: TaskState; message?: Message; timestamp: string };
  /** Its history, artifacts and metadata, which `contentOf` puts together. */
  trail: Trail | null;
  /** The bytes of all that has been stored for it. */
  size: number;
  /** The latest turn, when it began or last stopped waiting, and the decision on it. */
  turn?: Turn;
  turnAt: string;
  /** When the turn was let go, if it was held. */
  approvedAt?: string;
  decisionId: string;
  /** The decisions on all its turns. */
  decisionIds: string[];
  /** The replica that is delivering the turn. */
  replica: string | null;
  /** How often the turn has been claimed since it was committed. */
  claims: number;
  /** Why the turn, although committed, is claimed by no replica. */
  waitsFor: WaitsFor | null;
  remote?: Progress['remote'];
  /** Whether the runtime has answered the latest turn, and so is known to have it. */
  delivered: boolean;
  /** Why the gateway, and not the runtime, ended it. */
  reason: string | null;
  pushes: PushSlot[];
  /** Its content is gone, and to callers so is the task. */
  erased: boolean;
}

/** An end that the gateway puts to a task. `text` tells the caller. */
export interface Ending {
  state: 'TASK_STATE_FAILED' | 'TASK_STATE_CANCELED' | 'TASK_STATE_REJECTED';
  reason: EndReason;
  text: string;
  /** What an agent's error held beside its text. */
  details?: Part[];
}

/** What a decided message brings to its task, be that new or waiting. */
export interface Opening {
  id: string;
  access: Access;
  contextId: string;
  dialect: Dialect;
  decisionId: string;
  /** A push notification config that came with the message. */
  push?: SealedPush;
}

export type Command =
  | PushCommand
  | { type: 'Deliver'; opening: Opening; turn: Turn; replica: string }
  /** Commits a turn that nobody delivers yet. `text` tells the caller why. */
  | { type: 'Queue'; opening: Opening; turn: Turn; waitsFor: WaitsFor; text?: string }
  /** Takes up a turn that waits. Throws `task_not_waiting` to all but the first who tries. */
  | { type: 'Claim'; replica: string; decisionId: string; waitsFor: WaitsFor }
  /** Puts back a claimed turn that has not been sent, or may be sent again. */
  | { type: 'Defer'; replica: string; decisionId: string; waitsFor: WaitsFor }
  | { type: 'Reject'; opening: Opening; ending: Ending }
  | { type: 'TakeOver'; from: string; replica: string }
  /** Without `replica`, it is an answer that the runtime brought to any replica. */
  | {
      type: 'Progress';
      replica?: string;
      decisionId: string;
      progress: Progress | Progress[];
      /** Is committed with the first step. */
      rider?: unknown;
    }
  | { type: 'GiveUp'; replica: string; decisionId: string; ending: Ending }
  | { type: 'Cancel'; ending: Ending };

/** Whether more may come without a message. An authorisation can arrive by another route. */
export const isUnderWay = (state: TaskState): boolean =>
  isActive(state) || state === 'TASK_STATE_AUTH_REQUIRED';

/** How every event names its task, and the terms of its turn. */
export const idsOf = (
  taskId: string,
  { connectionId, line }: Access,
): { taskId: string; connectionId: string; line?: string } =>
  line ? { taskId, connectionId, line } : { taskId, connectionId };

/** To any other line, direction or end user, a task does not exist. */
export const belongsTo = (task: Pick<Task, 'access' | 'userDigest'>, access: Access): boolean =>
  lineOf(task.access) === lineOf(access) &&
  task.access.callee === access.callee &&
  !isAnotherUsers(task, access);

export function taskNotFound(): HandfastError {
  return new HandfastError('task_not_found', 'Task not found.');
}

export function assertWaiting({ status: { state }, waitsFor }: Task): void {
  if (isTerminal(state))
    throw new HandfastError(
      'task_not_waiting',
      'The task is over. Send a new message, without its id.',
    );
  if (isActive(state) || waitsFor)
    throw new HandfastError(
      'task_not_waiting',
      'The task is running, and is not waiting for a message.',
    );
}

/** An event's content is measured when it is decided on, and again when it is applied. */
const sizes = new WeakMap<object, number>();

export function sizeOf(content: unknown): number {
  if (!isObject(content)) return 0;
  const size = sizes.get(content) ?? Buffer.byteLength(JSON.stringify(content));
  sizes.set(content, size);
  return size;
}

type Opened = StoredEvent<Extract<TaskEvent, { type: 'TaskSubmitted' | 'TaskContinued' }>>;

function opened(task: Task | null, event: Opened): Task | null {
  const { version, time, content } = event;
  const { decisionId, worker: replica, connectionId, line } = event.data;
  const under = line ? { connectionId, line } : { connectionId };
  const turn = content?.turn;
  const turnState = {
    version,
    trail: { progress: { history: turn && [turn.message] }, earlier: task?.trail ?? null },
    size: (task?.size ?? 0) + sizeOf(content),
    userDigest: task?.userDigest ?? userDigestOf(content),
    turn,
    turnAt: time,
    decisionId,
    decisionIds: [...(task?.decisionIds ?? []), decisionId],
    replica,
    claims: 0,
    waitsFor: null,
    delivered: false,
    reason: null,
  };
  if (event.type === 'TaskContinued') {
    const status = { state: 'TASK_STATE_WORKING', timestamp: time } as const;
    return (
      task && {
        ...task,
        ...turnState,
        access: { ...task.access, ...under },
        status,
        approvedAt: undefined,
      }
    );
  }
  const { taskId: id, caller, callee, dialect } = event.data;
  return {
    ...turnState,
    id,
    access: { ...under, caller, callee },
    contextId: event.content?.contextId ?? '',
    dialect,
    status: { state: 'TASK_STATE_SUBMITTED', timestamp: time },
    pushes: [],
    erased: false,
  };
}

export function evolve(task: Task | null, event: StoredEvent<TaskEvent>): Task | null {
  if (event.type === 'TaskSubmitted' || event.type === 'TaskContinued') return opened(task, event);
  if (!task) return null;
  const { version, time: timestamp } = event;
  if (event.type === 'TaskErased') {
    const status = { ...task.status, message: undefined };
    return { ...task, version, status, trail: null, turn: undefined, pushes: [], erased: true };
  }
  if (event.type === 'PushConfigured' || event.type === 'PushEnded') {
    const size = task.size + sizeOf(event.content);
    return { ...task, version, size, pushes: evolvePushes(task.pushes, event) };
  }
  const { state } = event.data;
  if (event.type === 'DeliveryClaimed') {
    const status = state === task.status.state ? task.status : { state, timestamp };
    const turnAt = task.waitsFor ? timestamp : task.turnAt;
    const { worker: replica } = event.data;
    const claimed = {
      ...task,
      version,
      status,
      turnAt,
      replica,
      claims: task.claims + 1,
      waitsFor: null,
    };
    return task.waitsFor === 'approval' ? { ...claimed, approvedAt: timestamp } : claimed;
  }
  const progress = event.content ?? {};
  const progressed = {
    ...task,
    version,
    status: progress.status ? { ...progress.status, timestamp } : { ...task.status, state },
    trail: { progress, earlier: task.trail },
    size: task.size + sizeOf(event.content),
    remote: progress.remote ?? task.remote,
  };
  if (event.type === 'DeliveryDeferred')
    return { ...progressed, replica: null, waitsFor: event.data.waitsFor, delivered: false };
  return {
    ...progressed,
    reason: event.data.reason,
    replica: isUnderWay(state) ? task.replica : null,
    waitsFor: null,
    delivered: true,
  };
}
