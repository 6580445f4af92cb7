import { Dialect, TaskState } from '@handfast/a2a';
import { z } from 'zod';
import type { EventOf } from './event.ts';

const task = z.object({ taskId: z.string(), connectionId: z.string() });
const turn = task.extend({ decisionId: z.string() });
/** The replica that claims the turn in the same commit, if one does. */
const opening = turn.extend({ worker: z.string().nullable() });
const status = turn.extend({ state: TaskState, reason: z.string().nullable() });

/** What a committed turn may have to wait for before a replica claims it. */
export const WaitsFor = z.enum(['runtime', 'approval']);
export type WaitsFor = z.infer<typeof WaitsFor>;

/** Why nothing more is posted to a push receiver. */
export const PushEnd = z.enum(['delivered', 'deleted', 'access_ended', 'attempts_exhausted']);
export type PushEnd = z.infer<typeof PushEnd>;

export const TASK_EVENTS = {
  TaskSubmitted: opening.extend({ caller: z.string(), callee: z.string(), dialect: Dialect }),
  TaskContinued: opening,
  DeliveryDeferred: turn.extend({ state: TaskState, waitsFor: WaitsFor }),
  DeliveryClaimed: task.extend({ state: TaskState, worker: z.string() }),
  TaskProgressed: status,
  TaskFinished: status,
  PushConfigured: task.extend({
    caller: z.string(),
    callee: z.string(),
    slot: z.int(),
    dialect: Dialect,
    /** False when the task was over already, and so has nothing more to tell. */
    isLive: z.boolean(),
  }),
  PushEnded: task.extend({ slot: z.int(), reason: PushEnd }),
  TaskErased: task,
};

export type TaskEvent = EventOf<typeof TASK_EVENTS>;
