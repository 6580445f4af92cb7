import { Task, Update } from '@handfast/a2a';
import { z } from 'zod';
import type { Contract } from './contract.ts';
import { Access, Refusal } from './policy.ts';
import { GetTask, SendMessage } from './tasks.ts';

/** A notice of the replica that sent it, and of the tasks that it changed. */
export const TASKS_CHANGED_SUBJECT = 'tasks.v1.task.changed';

type Changed = [taskId: string, version: number];

export const changeNoticeOf = (replica: string, changed: Changed[]): string =>
  [replica, ...new Map(changed)].join(' ');

export function changesIn(notice: string): Changed[] {
  const [, ...changes] = notice.split(' ').map((change) => change.split(','));
  return changes.map(([taskId = '', version]) => [taskId, Number(version)]);
}

const Refused = z.object({ refusal: Refusal });

/** A task as it was at `version`. Its updates after that complete it, with no gap. */
const Snapshot = z.object({ task: Task, version: z.int(), access: Access });
export type Snapshot = z.infer<typeof Snapshot>;

export const SendStreamingMessage = {
  subject: 'tasks.v1.message.stream',
  askedBy: ['ingress'],
  request: SendMessage.request.omit({ waitMs: true }),
  reply: z.union([Snapshot, Refused]),
  timeoutMs: 60_000,
} satisfies Contract;

export const SubscribeToTask = {
  subject: 'tasks.v1.task.subscribe',
  askedBy: ['ingress'],
  request: GetTask.request,
  reply: SendStreamingMessage.reply,
} satisfies Contract;

/** However short its text, an update takes as long to check and pass on as this much content. */
export const UPDATE_BYTES = 1024;

/** Answers at once, with a page of bounded size. The updates lack their task's ids. */
export const ReadUpdates = {
  subject: 'tasks.v1.task.read-updates',
  askedBy: ['ingress'],
  request: z.object({
    access: Access,
    taskId: z.string(),
    after: z.int(),
    /** The version in the latest notice. Whatever is past it will have a notice of its own. */
    through: z.int().optional(),
  }),
  reply: z.union([
    z.object({
      updates: z.array(Update),
      version: z.int(),
      more: z.boolean(),
      /** The stream ends with these updates, whatever the last one says. */
      closes: z.boolean().optional(),
    }),
    Refused,
  ]),
} satisfies Contract;

/** Those of the tasks that are no longer at the given version. It makes up for lost notices. */
export const FindChangedTasks = {
  subject: 'tasks.v1.task.find-changed',
  askedBy: ['ingress'],
  request: z.object({ tasks: z.array(z.tuple([z.string(), z.int()])) }),
  reply: z.object({ ids: z.array(z.string()) }),
} satisfies Contract;
