import {
  type ArtifactUpdate,
  Dialect,
  type Endpoint,
  type JsonObject,
  type Message,
  TaskState,
} from '@handfast/a2a';
import { z } from 'zod';
import { Turn } from '../tasks.ts';
import type { EventDefinitions, EventOf } from './event.ts';

export type RemoteEndpoint = Endpoint & { streaming: boolean };

/** What is new about a task. Only this is stored, however often the runtime repeats the rest. */
export interface Progress {
  /** Messages other than that of the status. */
  history?: Message[];
  artifacts?: Omit<ArtifactUpdate, 'taskId' | 'contextId'>[];
  /** It follows the artifacts. */
  status?: { state: TaskState; message?: Message };
  /** Merged into the task's metadata, and shown on the status event. */
  metadata?: JsonObject;
  /** What the runtime calls the task. Callers never see it. */
  remote?: {
    taskId: string;
    contextId?: string;
    /** Where it was begun, and so where it stays. Not kept for a task that was over at once. */
    endpoint?: RemoteEndpoint;
  };
  /** The agent has closed its stream, though the task is not at its end. Its callers' close too. */
  closesStreams?: true;
}

const progress = z.custom<Progress>().optional();
/** The connection is that of the turn. `line` is the first of its line, if that is another. */
const task = z.object({
  taskId: z.string(),
  connectionId: z.string(),
  line: z.string().optional(),
});
const turn = task.extend({ decisionId: z.string() });
/** `worker` is no kind of runtime, but the replica that claims the turn in the same commit, if any. */
const opening = turn.extend({ worker: z.string().nullable() });
/** `user` is the subject of the turn's end user. It is stored first, which is how it is found. */
const sent = z.object({
  user: z.string().optional(),
  userIssuer: z.string().optional(),
  turn: Turn.optional(),
});
const status = turn.extend({ state: TaskState, reason: z.string().nullable() });

/** What a committed turn may have to wait for before a replica claims it. */
export const WaitsFor = z.enum(['runtime', 'approval']);
export type WaitsFor = z.infer<typeof WaitsFor>;

/** Why nothing more is posted to a push receiver. */
export const PushEnd = z.enum(['delivered', 'deleted', 'access_ended', 'attempts_exhausted']);
export type PushEnd = z.infer<typeof PushEnd>;

export const TASK_EVENTS = {
  TaskSubmitted: {
    data: opening.extend({ caller: z.string(), callee: z.string(), dialect: Dialect }),
    content: sent.extend({ contextId: z.string() }).optional(),
  },
  TaskContinued: { data: opening, content: sent.optional() },
  DeliveryDeferred: {
    data: turn.extend({ state: TaskState, waitsFor: WaitsFor }),
    content: progress,
  },
  DeliveryClaimed: { data: task.extend({ state: TaskState, worker: z.string() }) },
  TaskProgressed: { data: status, content: progress },
  /** `approvedAt` is when its last turn was let go, if that was held. */
  TaskFinished: { data: status.extend({ approvedAt: z.string().optional() }), content: progress },
  PushConfigured: {
    data: task.extend({
      caller: z.string(),
      callee: z.string(),
      /** The connection whose bearer set it, if that is another. Null if a key did. */
      via: z.string().nullable().optional(),
      workload: z.string().optional(),
      userIssuer: z.string().optional(),
      slot: z.int(),
      dialect: Dialect,
      /** False when the task was over already, and so has nothing more to tell. */
      isLive: z.boolean(),
    }),
    content: z.object({ id: z.string(), sealed: z.string(), contextId: z.string() }).optional(),
  },
  PushEnded: { data: task.extend({ slot: z.int(), reason: PushEnd }) },
  TaskErased: { data: task },
} satisfies EventDefinitions;

export type TaskEvent = EventOf<typeof TASK_EVENTS>;
