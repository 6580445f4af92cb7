import { Handles } from '@handfast/bus';
import { catchUpOf, REGISTRY_EVENTS, type RegistryEvent } from '@handfast/contracts';
import { type Database, type FollowedEvent, Follower, type Following } from '@handfast/event-log';
import { Controller, Injectable } from '@nestjs/common';
import type { Tables } from '../migrations.ts';

/** The gate's copy of what the registry says of each agent: its status, and its current card. */
@Injectable()
export class Registrations implements Following<Tables> {
  readonly logs = { registry: Object.keys(REGISTRY_EVENTS) };

  async apply(tx: Database<Tables>, events: FollowedEvent[]): Promise<void> {
    for (const { type, data } of events as RegistryEvent[]) {
      if (type === 'AgentRegistered') {
        await tx
          .insertInto('registrations')
          .values({ did: data.did, agent_id: data.agentId, status: 'active' })
          .execute();
      } else {
        const change =
          type === 'CardPublished'
            ? { snapshot: data.publication.cardDigest }
            : { status: data.to };
        await tx.updateTable('registrations').set(change).where('did', '=', data.did).execute();
      }
    }
  }
}

@Controller()
export class RegistrationsController {
  constructor(private readonly follower: Follower) {}

  @Handles(catchUpOf('policy'))
  async catchUp(): Promise<object> {
    await this.follower.catchUp();
    return {};
  }
}
