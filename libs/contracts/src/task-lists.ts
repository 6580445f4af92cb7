import { Task, TaskQuery, TaskState } from '@handfast/a2a';
import { z } from 'zod';
import type { Contract } from './contract.ts';
import { Among, pageOf, PageRequest } from './paging.ts';
import { ConnectionId, Credentials, Refusal } from './policy.ts';

/** A caller's own tasks, as A2A lists them. */
export const ListTasks = {
  subject: 'tasks.v1.task.list',
  askedBy: ['ingress'],
  request: Credentials.extend({ query: TaskQuery }),
  reply: z.union([
    z.object({
      tasks: z.array(Task),
      nextPageToken: z.string(),
      pageSize: z.int(),
      totalSize: z.int(),
    }),
    z.object({ refusal: Refusal }),
  ]),
  timeoutMs: 60_000,
} satisfies Contract;

/** What an operator sees of a task. It holds nothing that caller or agent wrote. */
export const TaskSummary = z.object({
  id: z.string(),
  connectionId: z.string(),
  callee: z.string(),
  state: TaskState,
  waitsFor: z.string().nullable().describe('What its message waits for, before it is delivered.'),
  updatedAt: z.string().describe('The time of its status.'),
});
export type TaskSummary = z.infer<typeof TaskSummary>;

/** Takes `input-required`, `INPUT_REQUIRED` and A2A's own spelling alike. */
const StateName = z
  .string()
  .overwrite((text) => {
    const name = text.trim().toUpperCase().replace(/[- ]/g, '_').replace('CANCELLED', 'CANCELED');
    return name.replace(/^(TASK_STATE_)?/, 'TASK_STATE_');
  })
  .pipe(TaskState);

export const TaskFilter = PageRequest.extend({
  connection: ConnectionId.optional(),
  agent: z.string().trim().min(1).max(512).optional().describe('The agent that was called.'),
  party: z.string().trim().min(1).max(512).optional().describe('Either of the two agents.'),
  state: StateName.optional(),
  since: z.iso.datetime({ offset: true }).optional().describe('The earliest time of a status.'),
});

/** Every connection's tasks, newest first. Here `agent` and `party` are DIDs. */
export const ListAllTasks = {
  subject: 'tasks.v1.task.list-all',
  askedBy: ['ingress'],
  request: TaskFilter.extend(Among.shape),
  reply: pageOf(TaskSummary),
} satisfies Contract;

/** The lines of connections on which any of these agents may call, or once might, and the ids of their observed calls. */
export const ListCallersLines = {
  subject: 'policy.v1.line.list',
  askedBy: ['tasks'],
  request: z.object({ callers: z.array(z.string()) }),
  reply: z.array(z.string()),
} satisfies Contract;

export const TaskTimeline = TaskSummary.extend({
  caller: z.string(),
  reason: z.string().nullable().describe('Why the gateway, and not the agent, ended it.'),
  erased: z.boolean(),
  told: z
    .string()
    .optional()
    .describe('With `why`: what the caller was told of a task that ended and did not complete.'),
  events: z.array(
    z.object({
      version: z.int(),
      time: z.string(),
      type: z.string(),
      data: z.record(z.string(), z.unknown()),
      holds: z
        .object({ chunks: z.int(), messages: z.int() })
        .optional()
        .describe("With `why`: how much of the agent's output it has, if that is known."),
    }),
  ),
  omitted: z.int().describe('How many events of a very long task are left out of the middle.'),
});
export type TaskTimeline = z.infer<typeof TaskTimeline>;

export const GetTaskTimeline = {
  subject: 'tasks.v1.task.timeline',
  askedBy: ['ingress'],
  request: z.object({
    id: z.string().trim().toLowerCase().min(1).max(128),
    after: z.coerce
      .number()
      .int()
      .min(0)
      .max(1_000_000_000)
      .optional()
      .describe('The version after which to go on with what was left out.'),
    why: z
      .union([z.boolean(), z.stringbool()])
      .optional()
      .describe("Also say why it failed, which may be in the agent's own words."),
  }),
  reply: TaskTimeline,
} satisfies Contract;
