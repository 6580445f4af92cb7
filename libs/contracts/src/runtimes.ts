import { RuntimeInterface, TaskState } from '@handfast/a2a';
import { Poll, PollAnswer } from './runtime/index.ts';
import { z } from 'zod';
import type { Contract } from './contract.ts';
import { ReachOptions, SealedReach, UpstreamUrl } from './reach.ts';

const ObligationTypes = z.array(z.string().trim().toLowerCase().min(1).max(128)).max(64);

/** What the operator vouches for. The gateway cannot check any of it. */
export const Declarations = z.object({
  idempotent: z.boolean().describe('A message that it may have received can be sent again.'),
  enforcesActions: z.boolean().describe('It does only the action that the statement names.'),
  obligations: ObligationTypes.describe('The types of obligation that it honours itself.'),
});
export type Declarations = z.infer<typeof Declarations>;

/** What other services may know of a runtime: no address and no secret. */
export const RuntimeSummary = Declarations.extend({ kind: z.enum(['a2a', 'webhook', 'worker']) });
export type RuntimeSummary = z.infer<typeof RuntimeSummary>;

/** What adding or refreshing an agent may set. A refresh keeps whatever is left out. */
export const RuntimeOptions = z
  .object({
    upstream: UpstreamUrl.describe("An A2A agent's base, endpoint or card URL."),
    webhook: UpstreamUrl.describe('A URL that takes ARP request messages.'),
    worker: z.literal(true).describe('Workers fetch its tasks from the gateway.'),
    ...ReachOptions.shape,
    ...Declarations.shape,
  })
  .partial();
export type RuntimeOptions = z.infer<typeof RuntimeOptions>;

export const A2aRuntime = Declarations.extend({
  kind: z.literal('a2a'),
  ...RuntimeInterface.shape,
  ...SealedReach.shape,
  /** Neither its card nor a probe has shown which dialect it speaks. */
  isDialectUnsure: z.boolean().optional(),
});
export type A2aRuntime = z.infer<typeof A2aRuntime>;

/** Its secrets are sealed under the agent's DID. */
export const Runtime = z.discriminatedUnion('kind', [
  A2aRuntime,
  Declarations.extend({
    kind: z.literal('webhook'),
    url: z.string(),
    ...SealedReach.shape,
    /** Authenticates its callbacks. Opens as a `credential` under `callbackKeyIdOf`. */
    sealedCallbackKey: z.string(),
  }),
  Declarations.extend({ kind: z.literal('worker') }),
]);
export type Runtime = z.infer<typeof Runtime>;

export function callbackKeyIdOf(did: string): string {
  return `${did} callbacks`;
}

export const GetRuntime = {
  subject: 'identity.v1.runtime.get',
  askedBy: ['tasks'],
  /** With `at`, the runtime as it last was at that endpoint, or null if it is not remembered. */
  request: z.object({ did: z.string(), at: z.string().optional() }),
  reply: z.object({ runtime: Runtime.nullable(), publicUrl: z.string() }),
} satisfies Contract;

/** A worker asks for turns. If there are none, the answer may take a few seconds. */
export const PollForTurns = {
  subject: 'tasks.v1.worker.poll',
  askedBy: ['ingress'],
  request: Poll.extend({ callee: z.string() }),
  reply: PollAnswer,
  timeoutMs: 30_000,
} satisfies Contract;

export const AnswerTurn = {
  subject: 'tasks.v1.turn.answer',
  askedBy: ['ingress'],
  request: z.object({
    taskId: z.string(),
    decisionId: z.string(),
    /** A webhook's callback token, or the agent whose worker key ingress has checked. */
    proof: z.union([z.object({ token: z.string() }), z.object({ workerOf: z.string() })]),
    /** An ARP response message, or its body. */
    response: z.unknown(),
  }),
  reply: z.object({ state: TaskState }),
} satisfies Contract;

export const RuntimeHealth = z.object({
  status: z
    .enum(['healthy', 'failing', 'offline', 'unknown'])
    .describe('How the latest delivery went or, for workers, whether one is polling.'),
  lastContactAt: z.string().nullable(),
  failure: z.string().nullable().describe('The reason with which the latest delivery failed.'),
  running: z.int(),
  waiting: z.int().describe('The tasks that wait for a worker.'),
});
export type RuntimeHealth = z.infer<typeof RuntimeHealth>;

/** Answers in the order of `agents`. */
export const GetRuntimeHealth = {
  subject: 'tasks.v1.runtime.health',
  askedBy: ['ingress'],
  request: z.object({
    agents: z.array(z.object({ did: z.string(), kind: RuntimeSummary.shape.kind })),
  }),
  reply: z.array(RuntimeHealth),
} satisfies Contract;
