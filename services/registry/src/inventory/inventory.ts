import {
  type InventoryChange,
  type InventoryItem,
  inventoryKeyOf,
  type RegistryEvent,
} from '@handfast/contracts';
import { overLimit } from '@handfast/errors';
import type { Decider } from '@handfast/event-log';

const MAX_ITEMS = 50_000;

type Inventory = ReadonlyMap<string, InventoryItem>;

function changed(before: Inventory | null, { add, remove }: InventoryChange): Inventory {
  const after = new Map(before);
  for (const item of remove) after.delete(inventoryKeyOf(item));
  for (const item of add) after.set(inventoryKeyOf(item), item);
  return after;
}

/** What `apply` has made in one scope. The first command begins it, even if it holds no change. */
export const inventoryDecider: Decider<
  Inventory,
  InventoryChange & { owner: string | null },
  RegistryEvent
> = {
  decide(inventory, command) {
    const isHeld = (item: InventoryItem): boolean => !!inventory?.has(inventoryKeyOf(item));
    const [add, remove] = [
      command.add.filter((item) => !isHeld(item)),
      command.remove.filter(isHeld),
    ];
    if (inventory && add.length + remove.length === 0) return [];
    const count = changed(inventory, { add, remove }).size;
    if (count > MAX_ITEMS)
      throw overLimit(`An inventory holds at most ${MAX_ITEMS} items.`, {
        limit: MAX_ITEMS,
        count,
      });
    return [{ type: 'InventoryChanged', data: { owner: command.owner, add, remove } }];
  },

  evolve: (inventory, { type, data }) =>
    type === 'InventoryChanged' ? changed(inventory, data) : inventory,
};
