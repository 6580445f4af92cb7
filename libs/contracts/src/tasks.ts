import { Dialect, Message, PushConfig, Task } from '@handfast/a2a';
import { Obligation } from '@handfast/arp';
import { Assertions } from '@handfast/decision';
import { z } from 'zod';
import type { Contract } from './contract.ts';
import { Credentials, Refusal } from './policy.ts';
import { NamedUser } from './runtime/statement.ts';

export const MAX_REQUEST_WINDOW_MS = 3_600_000;

/** W3C Trace Context's headers, which are passed on without being named. */
export const TRACE_HEADERS: string[] = ['traceparent', 'tracestate'];

/** What is passed on to the runtime. */
export const Turn = z.object({
  message: Message,
  acceptedOutputModes: z.array(z.string()).optional(),
  metadata: Message.shape.metadata,
  /** The A2A extensions that the caller asked for. */
  extensions: z.array(z.string()).optional(),
  /** The caller's headers that the operator has named for this agent, and its trace context. */
  headers: z.record(z.string(), z.string()).optional(),
  returnImmediately: z.boolean(),
  /** The caller follows the task as it runs, by a stream or by push, and wants each update. */
  streaming: z.boolean().optional(),
  /** What the decision allowed. Tasks sets it as it commits the turn. */
  permit: z
    .object({
      action: z.string(),
      obligations: z.array(Obligation),
      asserted: Assertions.optional(),
      workload: z.string().optional(),
      user: NamedUser.optional(),
    })
    .optional(),
});
export type Turn = z.infer<typeof Turn>;

const TaskOrRefusal = z.union([
  z.object({ task: Task, createdIn: Dialect }),
  z.object({ refusal: Refusal }),
]);
export type TaskOrRefusal = z.infer<typeof TaskOrRefusal>;

/** Answers when the task ends or needs its caller, or else after `waitMs`. */
export const SendMessage = {
  subject: 'tasks.v1.message.send',
  askedBy: ['ingress'],
  request: Credentials.extend({
    turn: Turn,
    dialect: Dialect,
    push: PushConfig.optional(),
    /** The connection whose share of the gateway the send uses. It gives no authority. */
    share: z.string().optional(),
    waitMs: z.int().min(0).max(MAX_REQUEST_WINDOW_MS),
  }),
  reply: TaskOrRefusal,
  timeoutMs: MAX_REQUEST_WINDOW_MS + 60_000,
} satisfies Contract;

export const GetTask = {
  subject: 'tasks.v1.task.get',
  askedBy: ['ingress'],
  request: Credentials.extend({ taskId: z.string(), historyLength: z.int().min(0).optional() }),
  reply: TaskOrRefusal,
} satisfies Contract;

export const CancelTask = {
  subject: 'tasks.v1.task.cancel',
  askedBy: ['ingress'],
  request: Credentials.extend({ taskId: z.string() }),
  reply: TaskOrRefusal,
} satisfies Contract;
