import { Dialect, TaskState } from '@handfast/a2a';
import { z } from 'zod';
import type { EventOf } from './event.ts';

const task = z.object({ taskId: z.string(), connectionId: z.string() });
const turn = task.extend({ decisionId: z.string() });
const status = turn.extend({ state: TaskState, reason: z.string().nullable() });

export const TASK_EVENTS = {
  TaskSubmitted: turn.extend({ caller: z.string(), callee: z.string(), dialect: Dialect }),
  TaskContinued: turn,
  DeliveryClaimed: task.extend({ worker: z.string() }),
  TaskProgressed: status,
  TaskFinished: status,
};

export type TaskEvent = EventOf<typeof TASK_EVENTS>;
