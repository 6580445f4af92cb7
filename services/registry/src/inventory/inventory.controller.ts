import { Handles } from '@handfast/bus';
import {
  ChangeInventory,
  FindInInventory,
  GetInventory,
  inventoryKeyOf,
  type RegistryEvent,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { Controller } from '@nestjs/common';
import { inventoryDecider } from './inventory.ts';

const streamOf = (owner: string | null | undefined): string => `inventory:${owner ?? ''}`;

@Controller()
export class InventoryController {
  constructor(private readonly log: EventLog<RegistryEvent>) {}

  @Handles(GetInventory)
  async get({ owner }: RequestOf<typeof GetInventory>): Promise<ReplyOf<typeof GetInventory>> {
    const inventory = await this.log.load(streamOf(owner), inventoryDecider);
    return { items: [...(inventory?.values() ?? [])] };
  }

  @Handles(FindInInventory)
  async find({
    owner,
    ...thing
  }: RequestOf<typeof FindInInventory>): Promise<ReplyOf<typeof FindInInventory>> {
    const key = inventoryKeyOf({ state: 'made', ...thing });
    const scopes = [...new Set([undefined, owner])];
    const inventories = await Promise.all(
      scopes.map((scope) => this.log.load(streamOf(scope), inventoryDecider)),
    );
    return { managed: inventories.some((inventory) => inventory?.has(key)) };
  }

  @Handles(ChangeInventory)
  async change({ owner, actor, ...change }: RequestOf<typeof ChangeInventory>): Promise<object> {
    await this.log.execute(
      streamOf(owner),
      inventoryDecider,
      { ...change, owner: owner ?? null },
      { actor },
    );
    return {};
  }
}
