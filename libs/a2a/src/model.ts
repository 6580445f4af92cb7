import { z } from 'zod';
import { isObject, type JsonObject } from './json.ts';

// Inside the gateway everything is A2A 1.0 wire JSON, whichever dialect it came in.

export const MAX_PARTS = 1_000;
const MAX_LIST_LENGTH = 64;

/** Checks the length first, so that a huge list is refused without a look at its items. */
function listOf<Item>(item: z.ZodType<Item>, min: number, max: number): z.ZodType<Item[]> {
  const fits = (list: unknown): boolean =>
    Array.isArray(list) && list.length >= min && list.length <= max;
  return z.custom(fits, `expected a list of ${min} to ${max} items`).pipe(z.array(item));
}

export const Id = z.string().min(1).max(512);
export const Names = listOf(z.string().max(2048), 0, MAX_LIST_LENGTH);
export const Metadata = z.custom<JsonObject>(isObject, 'expected an object');

export const Part = z
  .object({
    text: z.string().optional(),
    raw: z
      .string()
      .regex(/^[\w+/-]*={0,2}$/, 'expected base64')
      .optional(),
    url: z.string().optional(),
    data: z.unknown().optional(),
    mediaType: z.string().max(256).optional(),
    filename: z.string().optional(),
    metadata: Metadata.optional(),
  })
  .refine(
    ({ text, raw, url, data }) =>
      [text, raw, url, data].filter((content) => content !== undefined).length === 1,
    'a part holds exactly one of text, raw, url and data',
  );
export type Part = z.infer<typeof Part>;

export const Message = z.object({
  messageId: Id,
  role: z.enum(['ROLE_USER', 'ROLE_AGENT']),
  parts: listOf(Part, 1, MAX_PARTS),
  contextId: Id.optional(),
  taskId: Id.optional(),
  metadata: Metadata.optional(),
  extensions: Names.optional(),
  referenceTaskIds: Names.optional(),
});
export type Message = z.infer<typeof Message>;

export const Artifact = z.object({
  artifactId: Id,
  name: z.string().optional(),
  description: z.string().optional(),
  parts: z.array(Part),
  metadata: Metadata.optional(),
  extensions: Names.optional(),
});
export type Artifact = z.infer<typeof Artifact>;

const ACTIVE = ['TASK_STATE_SUBMITTED', 'TASK_STATE_WORKING'] as const;
const INTERRUPTED = ['TASK_STATE_INPUT_REQUIRED', 'TASK_STATE_AUTH_REQUIRED'] as const;
const TERMINAL = [
  'TASK_STATE_COMPLETED',
  'TASK_STATE_FAILED',
  'TASK_STATE_CANCELED',
  'TASK_STATE_REJECTED',
] as const;

export const TaskState = z.enum([...ACTIVE, ...INTERRUPTED, ...TERMINAL]);
export type TaskState = z.infer<typeof TaskState>;

export const isActive = (state: TaskState): boolean => ACTIVE.some((active) => active === state);
export const isTerminal = (state: TaskState): boolean =>
  TERMINAL.some((terminal) => terminal === state);

/** A stream stays open after `AUTH_REQUIRED`, since approval may come by another route. */
export const endsStream = (state: TaskState): boolean =>
  isTerminal(state) || state === 'TASK_STATE_INPUT_REQUIRED';

export const TaskStatus = z.object({
  state: TaskState,
  message: Message.optional(),
  timestamp: z.string().optional(),
});
export type TaskStatus = z.infer<typeof TaskStatus>;

export const Task = z.object({
  id: Id,
  contextId: Id.optional(),
  status: TaskStatus,
  artifacts: z.array(Artifact).optional(),
  history: z.array(Message).optional(),
  metadata: Metadata.optional(),
});
export type Task = z.infer<typeof Task>;

const TaskEvent = z.object({
  taskId: Id.optional(),
  contextId: Id.optional(),
  metadata: Metadata.optional(),
});

export const StatusUpdate = TaskEvent.extend({ status: TaskStatus });
export type StatusUpdate = z.infer<typeof StatusUpdate>;

export const ArtifactUpdate = TaskEvent.extend({
  artifact: Artifact,
  append: z.boolean().optional(),
  lastChunk: z.boolean().optional(),
});
export type ArtifactUpdate = z.infer<typeof ArtifactUpdate>;

/** What follows the task on a stream. */
export const Update = z.union([
  z.object({ statusUpdate: StatusUpdate }),
  z.object({ artifactUpdate: ArtifactUpdate }),
]);
export type Update = z.infer<typeof Update>;
