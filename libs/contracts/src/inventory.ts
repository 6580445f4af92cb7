import { z } from 'zod';
import { Actor, type Contract, Empty } from './contract.ts';
import { Name } from './identity.ts';

export const MAX_INVENTORY_CHANGES = 1_000;

/** A note that `apply` keeps about one thing. It gives no authority over that thing. */
export const InventoryItem = z.object({
  state: z
    .enum(['planned', 'made', 'pruned'])
    .describe('`planned`: a run set out to make it, and `id` is a digest of its name.'),
  kind: z.string().regex(/^[a-z]{1,16}$/),
  id: z.string().regex(/^[!-~]{1,256}$/),
});
export type InventoryItem = z.infer<typeof InventoryItem>;

export const inventoryKeyOf = ({ state, kind, id }: InventoryItem): string =>
  `${state} ${kind} ${id}`;

const items = z.array(InventoryItem).max(MAX_INVENTORY_CHANGES).default([]);
export const InventoryChange = z.object({ add: items, remove: items });
export type InventoryChange = z.infer<typeof InventoryChange>;

const scope = z.object({
  owner: Name.optional().describe('As `apply --owner` names it. No owner is a scope of its own.'),
});

export const GetInventory = {
  subject: 'registry.v1.inventory.get',
  askedBy: ['ingress'],
  request: scope,
  reply: z.object({ items: z.array(InventoryItem) }),
} satisfies Contract;

export const FindInInventory = {
  subject: 'registry.v1.inventory.find',
  askedBy: ['ingress'],
  request: InventoryItem.omit({ state: true }).extend({
    owner: Name.optional().describe("The thing's owner, whose scope is searched too."),
  }),
  reply: z.object({ managed: z.boolean() }),
} satisfies Contract;

export const ChangeInventory = {
  subject: 'registry.v1.inventory.change',
  askedBy: ['ingress'],
  request: scope.extend({ ...InventoryChange.shape, actor: Actor }),
  reply: Empty,
} satisfies Contract;
