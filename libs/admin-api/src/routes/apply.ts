import { ChangeInventory, FindInInventory, GetInventory, PruneAgent } from '@handfast/contracts';
import { forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

export const APPLY_ROUTES = {
  showInventory: forwardTo(GetInventory, {
    method: 'GET',
    path: '/v1/inventory',
    summary: 'Show what `apply` has made under one `--owner`, and so may prune.',
    roles: ['auditor', 'owner'],
    input: GetInventory.request,
  }),
  findInInventory: forwardTo(FindInInventory, {
    method: 'GET',
    path: '/v1/inventory/{kind}/{id}',
    summary: 'Say whether `apply` made a thing, and so would undo a change to it.',
    roles: ['auditor', 'owner'],
    input: FindInInventory.request,
  }),
  changeInventory: forwardTo(ChangeInventory, {
    method: 'POST',
    path: '/v1/inventory',
    summary: 'Note what `apply` makes and prunes. The things themselves do not change.',
    roles: ['owner'],
    input: ChangeInventory.request.omit({ actor: true }),
  }),
  pruneAgent: forwardTo(PruneAgent, {
    method: 'POST',
    path: '/v1/agents/{agent}/pruned',
    summary: 'Suspend an active agent whose entry is gone, or bring back one that was pruned.',
    roles: ['owner'],
    input: PruneAgent.request.omit({ actor: true }),
  }),
} as const satisfies Record<string, Route>;
