import type { RegistryEvent } from '@handfast/contracts';
import { type Database, type Decider, EventLog, type Projection } from '@handfast/event-log';
import { Injectable } from '@nestjs/common';
import { registrationDecider } from './registration.ts';

const streamOf = (owner: string): string => `freeze:${owner}`;

const freezeDecider: Decider<boolean, { owner: string; frozen: boolean }, RegistryEvent> = {
  decide: (isFrozen, { owner, frozen }) =>
    isFrozen === frozen
      ? []
      : [{ type: frozen ? 'OwnerFrozen' : 'OwnerUnfrozen', data: { owner } }],
  evolve: (_, { type }) => type === 'OwnerFrozen',
};

export interface FreezeTables {
  frozen_owners: { owner: string };
}

export const frozenOwnersProjection: Projection<
  Extract<RegistryEvent, { type: 'OwnerFrozen' | 'OwnerUnfrozen' }>,
  FreezeTables
> = {
  tables: ['frozen_owners'],
  types: ['OwnerFrozen', 'OwnerUnfrozen'],
  async apply(tx, events) {
    for (const { type, data } of events) {
      if (type === 'OwnerFrozen') await tx.insertInto('frozen_owners').values(data).execute();
      else await tx.deleteFrom('frozen_owners').where('owner', '=', data.owner).execute();
    }
  },
};

/** Which owners are frozen. Their agents carry the suspensions, so the gate reads nothing new. */
@Injectable()
export class FrozenOwners {
  constructor(private readonly log: EventLog<RegistryEvent>) {}

  async set(owner: string, frozen: boolean, actor: string): Promise<void> {
    if (frozen || (await this.log.load(streamOf(owner), freezeDecider)))
      await this.log.execute(streamOf(owner), freezeDecider, { owner, frozen }, { actor });
  }

  /** `tx` has registered these agents, and so holds the log: no freeze can be committed unseen. */
  async suspendNew(tx: Database, agents: { agentId: string; owner: string }[]): Promise<void> {
    for (const owner of new Set(agents.map((agent) => agent.owner))) {
      const last = (await this.log.read(streamOf(owner), tx)).at(-1);
      if (last?.type !== 'OwnerFrozen') continue;
      const command = { type: 'Freeze', frozen: true } as const;
      for (const { agentId } of agents.filter((agent) => agent.owner === owner))
        await this.log.execute(agentId, registrationDecider, command, { actor: last.actor, tx });
    }
  }
}
