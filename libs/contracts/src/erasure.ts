import { z } from 'zod';
import { ConnectionId } from './connections.ts';
import { Actor, type Contract, Empty } from './contract.ts';
import { PageRequest, pageOf } from './paging.ts';

/** While one is in place, nothing of its connection is erased: not on request, nor by retention. */
export const LegalHold = z.object({
  id: z.string(),
  /** Null for a hold on everything. */
  connectionId: z.string().nullable(),
  reason: z.string(),
  placedAt: z.string(),
});
export type LegalHold = z.infer<typeof LegalHold>;

export const PlaceLegalHold = {
  subject: 'policy.v1.legal-hold.place',
  askedBy: ['ingress'],
  request: LegalHold.pick({ connectionId: true, reason: true }).extend({ actor: Actor }),
  reply: LegalHold,
} satisfies Contract;

export const ReleaseLegalHold = {
  subject: 'policy.v1.legal-hold.release',
  askedBy: ['ingress'],
  request: z.object({ id: z.string(), actor: Actor }),
  reply: LegalHold,
} satisfies Contract;

export const ListLegalHolds = {
  subject: 'policy.v1.legal-hold.list',
  askedBy: ['ingress'],
  request: PageRequest.extend({
    covering: ConnectionId.optional().describe(
      'Only those that cover this connection or, with `all`, that cover everything.',
    ),
  }),
  reply: pageOf(LegalHold),
} satisfies Contract;

export const Held = z.object({ everything: z.boolean(), connections: z.array(z.string()) });
export type Held = z.infer<typeof Held>;

/** Asked before each batch of erasing. With no answer, nothing is erased. */
export const GetHeld = {
  subject: 'policy.v1.legal-hold.summarise',
  askedBy: ['ingress', 'tasks'],
  /** Retention is `unattended`. It waits while the gateway is halted, since holds may be lost. */
  request: z.object({ unattended: z.boolean().optional() }),
  reply: Held,
} satisfies Contract;

/** Answers once every erasure of tasks that had already asked what is held has ended. */
export const AwaitErasures = {
  subject: 'tasks.v1.erasure.await',
  askedBy: ['policy'],
  request: Empty,
  reply: Empty,
  timeoutMs: 60_000,
} satisfies Contract;

/** Of tasks, of decisions and of reads, in one request that repeats an erasure. */
export const MAX_ERASED_AGAIN = 1_000;

/** What to erase: whatever meets every condition that is given. */
const ErasureScope = z.object({
  taskId: z.string().optional(),
  connectionId: z.string().optional(),
  before: z.string().optional(),
});

/** Erases one batch of decisions' inputs, past `after` in the log and sparing what is held. */
export const EraseInputs = {
  subject: 'policy.v1.inputs.erase',
  askedBy: ['ingress'],
  request: ErasureScope.extend({
    after: z.int().min(0),
    /** The log has no index by task, so the ledger says where a task's events are. */
    positions: z.array(z.int()).optional(),
    /** For events whose records have been archived. Each is looked at, so give `before` too. */
    whose: z.object({ taskId: z.string().optional(), user: z.string().optional() }).optional(),
    actor: Actor,
  }),
  /** `next` is the `after` of the next batch, if there is one. */
  reply: z.object({ erased: z.int(), next: z.int().nullable() }),
  timeoutMs: 60_000,
} satisfies Contract;

/** Likewise, the clients of reads. `after` and `positions` are in the log of tasks. */
export const EraseReads = {
  ...EraseInputs,
  subject: 'tasks.v1.reads.erase',
} satisfies Contract;

/** Has the retention of inputs wait for an export. A later request with the same `id` replaces it. */
export const DeferErasures = {
  subject: 'policy.v1.erasure.defer',
  askedBy: ['ingress'],
  request: z.object({ id: z.string(), forMs: z.int().min(0) }),
  reply: Empty,
} satisfies Contract;

/** Looks through one stretch of the log. `next` is the `before` of the next, if there is one. */
export const FindTasksOfUser = {
  subject: 'tasks.v1.task.find-of-user',
  askedBy: ['ingress'],
  request: z.object({ user: z.string(), before: z.int().optional() }),
  reply: z.object({ taskIds: z.array(z.string()), next: z.int().nullable() }),
  timeoutMs: 60_000,
} satisfies Contract;

/** Erases one batch of tasks, ending those that run and sparing what is held. */
export const EraseTasks = {
  subject: 'tasks.v1.task.erase',
  askedBy: ['ingress'],
  request: ErasureScope.extend({ taskIds: z.array(z.uuid()).optional(), actor: Actor }),
  reply: z.object({ erased: z.int(), more: z.boolean() }),
  timeoutMs: 60_000,
} satisfies Contract;
