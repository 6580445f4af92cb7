import { Handles } from '@handfast/bus';
import {
  type IdentityEvent,
  ListOwnerKeys,
  type ReplyOf,
  type RequestOf,
  RotateCallbackKey,
} from '@handfast/contracts';
import { EventLog } from '@handfast/event-log';
import { Controller } from '@nestjs/common';
import { Agents } from '../agents/agents.ts';
import { isOurs } from '../keys/key-store.ts';
import { Owners } from '../keys/owners.ts';

@Controller()
export class HeldKeysController {
  constructor(
    private readonly log: EventLog<IdentityEvent>,
    private readonly agents: Agents,
    private readonly owners: Owners,
  ) {}

  @Handles(ListOwnerKeys)
  async list(): Promise<ReplyOf<typeof ListOwnerKeys>> {
    const events = await this.log.everyOf('OwnerCreated');
    const owners = await Promise.all(events.map(({ data }) => this.owners.get(data.name)));
    return owners.map(({ name, key }) => ({ name, isOurs: isOurs(key) }));
  }

  @Handles(RotateCallbackKey)
  async rotate({ name, actor }: RequestOf<typeof RotateCallbackKey>): Promise<object> {
    await this.agents.rotateCallbackKey(name, actor);
    return {};
  }
}
