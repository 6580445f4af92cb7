import { Scope } from '@handfast/arp';
import { z } from 'zod';
import { Actor, type Contract, Empty } from './contract.ts';
import { PageRequest, pageOf } from './paging.ts';

const Keyword = z.string().trim().toLowerCase().min(1).max(128);

export const ListedScope = Scope.extend({
  builtIn: z.boolean(),
  parameterSchema: z.record(z.string(), z.unknown()).describe('Its parameters, as a JSON Schema.'),
  restsOnClaims: z.boolean().describe('Its rules test what a caller says of its call.'),
});
export type ListedScope = z.infer<typeof ListedScope>;

export const ListScopes = {
  subject: 'policy.v1.scope.list',
  askedBy: ['ingress'],
  request: PageRequest.extend({ category: Keyword.optional() }),
  reply: pageOf(ListedScope),
} satisfies Contract;

export const GetScope = {
  subject: 'policy.v1.scope.get',
  askedBy: ['ingress'],
  request: z.object({ id: Keyword }),
  reply: ListedScope,
} satisfies Contract;

export const ImportScopes = {
  subject: 'policy.v1.scope.import',
  askedBy: ['ingress'],
  request: z.object({ catalog: z.unknown(), actor: Actor }),
  reply: z.object({
    added: z.array(z.string()),
    changed: z.array(z.string()),
    unchanged: z.array(z.string()),
  }),
  // Each new scope is tried in a worker thread.
  timeoutMs: 60_000,
} satisfies Contract;

export const RemoveScope = {
  subject: 'policy.v1.scope.remove',
  askedBy: ['ingress'],
  request: z.object({ id: Keyword, actor: Actor }),
  reply: z.object({ id: z.string() }),
} satisfies Contract;

/** `scope-catalog.json`, which is the same for every hosted agent. */
export const GetCatalog = {
  subject: 'policy.v1.catalog.get',
  askedBy: ['ingress'],
  request: Empty,
  reply: z.object({ body: z.string() }),
} satisfies Contract;
