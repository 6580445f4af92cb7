import { Bus, Handles } from '@handfast/bus';
import {
  FreezeOwner,
  ListFrozenOwners,
  ListOwnedAgents,
  type RegistryEvent,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { EventLog, Follower } from '@handfast/event-log';
import { isAmong } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';
import { Enforcement } from '../registrations/enforcement.ts';
import { type FreezeTables, FrozenOwners } from '../registrations/frozen-owners.ts';
import { registrationDecider } from '../registrations/registration.ts';

@Controller()
export class FreezeController {
  constructor(
    private readonly owners: FrozenOwners,
    private readonly db: Kysely<Tables & FreezeTables>,
    private readonly log: EventLog<RegistryEvent>,
    private readonly follower: Follower,
    private readonly enforcement: Enforcement,
    private readonly bus: Bus,
  ) {}

  @Handles(ListFrozenOwners)
  async list(): Promise<string[]> {
    const rows = await this.db.selectFrom('frozen_owners').selectAll().orderBy('owner').execute();
    return rows.map(({ owner }) => owner);
  }

  @Handles(FreezeOwner)
  async freeze({
    owner,
    frozen,
    actor,
  }: RequestOf<typeof FreezeOwner>): Promise<ReplyOf<typeof FreezeOwner>> {
    if ((await this.didsOf(owner)).length === 0)
      throw new HandfastError('agent_not_found', `No agent has the owner ${owner}.`);
    await this.owners.set(owner, frozen, actor);
    // An agent that is registered from now on follows the freeze by itself.
    const dids = await this.didsOf(owner);
    await this.follower.catchUp();
    const agents = await this.db
      .selectFrom('agents')
      .select(['agent_id', 'name', 'status'])
      .where(isAmong('did', dids))
      .orderBy('name')
      .execute();
    const command = { type: 'Freeze', frozen } as const;
    const changed = await Promise.all(
      agents.map(async ({ agent_id: id, name, status }) => {
        const after = await this.log.execute(id, registrationDecider, command, { actor });
        return after.status === status ? [] : name;
      }),
    );
    await this.enforcement.confirm({ stops: frozen });
    return { changed: changed.flat() };
  }

  private async didsOf(owner: string): Promise<string[]> {
    return (await this.bus.call(ListOwnedAgents, { owners: [owner] })).dids;
  }
}
