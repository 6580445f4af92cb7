// A team is the hosted agents of one owner.
import { z } from 'zod';
import { AsOwners } from './agreements.ts';
import type { Contract } from './contract.ts';
import { pageOf, PageRequest } from './paging.ts';

export const GRID_SIZE = 50;

const Ties = z.object({
  count: z.int(),
  first: z.array(z.object({ owner: z.string(), agreements: z.int(), connections: z.int() })),
});

export const Team = z.object({
  owner: z.string(),
  agents: z.int(),
  mayCall: Ties.describe('The teams with whose agents some of its own have terms.'),
  calledBy: Ties,
});
export type Team = z.infer<typeof Team>;

export const ListTeams = {
  subject: 'policy.v1.team.list',
  askedBy: ['ingress'],
  request: PageRequest.extend(AsOwners.shape),
  reply: pageOf(Team),
} satisfies Contract;

const Typed = z.string().trim().toLowerCase().max(253).optional();
const Offset = z.coerce.number().pipe(z.int32().min(0)).default(0);

export const GridQuery = z.object({
  callerTeam: Typed,
  calleeTeam: Typed,
  caller: Typed.describe('Part of its name.'),
  callee: Typed.describe('Part of its name.'),
  row: Offset.describe(`How many callers to pass over. ${GRID_SIZE} are given at a time.`),
  column: Offset.describe("The same, of those callers' callees."),
});

const Axis = z.object({
  count: z.int(),
  agents: z.array(
    z.object({
      name: z.string(),
      owner: z.string(),
      isOwn: z.boolean().describe('An owner is not told of a pair in which neither agent is.'),
      isObserved: z.boolean(),
    }),
  ),
});

export const CallGrid = z.object({
  size: z.int().describe('The most agents that an axis holds.'),
  callers: Axis,
  callees: Axis,
  cells: z.array(
    z.object({
      caller: z.string(),
      callee: z.string(),
      by: z
        .enum(['agreement', 'connection', 'stopped'])
        .describe('`stopped`: they have terms, but the pair or one of the two is stopped.'),
      agreement: z
        .string()
        .nullable()
        .describe('The one that covers them, even if it does not apply.'),
    }),
  ),
});
export type CallGrid = z.infer<typeof CallGrid>;

/** The hosted agents that have terms with one another. `CanCall` has the last word on a pair. */
export const GetCallGrid = {
  subject: 'policy.v1.team.grid',
  askedBy: ['ingress'],
  request: GridQuery.extend(AsOwners.shape),
  reply: CallGrid,
  timeoutMs: 30_000,
} satisfies Contract;
