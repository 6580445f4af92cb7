import { ANONYMOUS } from '@handfast/decision';
import { z } from 'zod';
import { AsOwners, Group } from './agreements.ts';
import { Actor, type Contract } from './contract.ts';
import { AuditTime } from './ledger.ts';
import { Among, pageOf, PageRequest } from './paging.ts';

const MAX_SECONDS = 90 * 86_400;

/** An observed call has no connection. Its tasks and records have such an id in that place. */
export const OBSERVED_PREFIX = 'observed_';

export const isObserved = ({ connectionId }: { connectionId: string }): boolean =>
  connectionId.startsWith(OBSERVED_PREFIX);

/** All who call one agent with no credential have the same access, so only their ids keep them apart. */
export const isAnonymous = ({ caller }: { caller: string }): boolean => caller === ANONYMOUS;

export const ObservingOptions = z.object({
  seconds: z.int().min(1).max(MAX_SECONDS, 'the limit is 90 days'),
  from: z
    .array(z.string().trim().toLowerCase().min(1).max(64))
    .min(1)
    .max(256)
    .default(['loopback', 'private'])
    .describe(
      'Where a call with no credential may come from: CIDR ranges, `loopback` or `private`.',
    ),
  perMinute: z
    .int()
    .min(1)
    .max(1_000_000)
    .default(600)
    .describe('The messages with no credential that each policy replica takes from one address.'),
});

/** While it lasts, the agent is given calls that lack a credential or a connection. */
export const Observed = z.object({
  agent: z.string(),
  until: z.string(),
  from: z.array(z.string()),
  perMinute: z.int(),
});
export type Observed = z.infer<typeof Observed>;

export const ObserveAgent = {
  subject: 'policy.v1.observing.start',
  askedBy: ['ingress'],
  request: ObservingOptions.extend({ agent: z.string(), actor: Actor }),
  reply: Observed,
} satisfies Contract;

export const StopObserving = {
  subject: 'policy.v1.observing.stop',
  askedBy: ['ingress'],
  request: z.object({ agent: z.string(), actor: Actor }),
  reply: z.object({ agent: z.string(), until: z.null() }),
} satisfies Contract;

export const ListObserved = {
  subject: 'policy.v1.observing.list',
  askedBy: ['ingress'],
  request: PageRequest.extend({ ...Among.shape, agent: z.string().optional() }),
  reply: pageOf(Observed),
} satisfies Contract;

const seen = { calls: z.int(), lastAt: z.string() };

export const Suggestion = z.object({
  yaml: z.string().describe('For `apply`. The rest of the answer is in its comments.'),
  agreements: z.array(z.object({ name: z.string(), agents: Group, peers: Group, calls: z.int() })),
  uncovered: z
    .array(z.object({ caller: z.string(), callee: z.string(), why: z.string(), ...seen }))
    .describe('Pairs that no agreement can cover.'),
  unidentified: z
    .array(
      z.object({
        source: z.string().nullable().describe('Null once erased.'),
        userAgents: z.array(z.string()),
        agents: z.array(z.string()),
        ...seen,
      }),
    )
    .describe('The callers that have no identity yet, busiest first.'),
  unread: z.int().describe('How many of their earlier calls were too many to read the source of.'),
  archivedThrough: z
    .string()
    .optional()
    .describe('If `from` reaches into an archive: the time up to which calls are left out.'),
});
export type Suggestion = z.infer<typeof Suggestion>;

export const SuggestAgreements = {
  subject: 'policy.v1.agreement.suggest',
  askedBy: ['ingress'],
  request: Among.extend({
    ...AsOwners.shape,
    from: AuditTime.optional().describe('By default, a week ago.'),
  }),
  reply: Suggestion,
  timeoutMs: 60_000,
} satisfies Contract;
