import { type AgentCard, summariseCard } from '@handfast/a2a';
import { agentIdOf, type Publication } from '@handfast/arpa';
import { IDENTITY_EVENTS, type RegistryEvent } from '@handfast/contracts';
import { type Database, EventLog, type FollowedEvent, type Following } from '@handfast/event-log';
import { sha256 } from '@handfast/evidence';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { Tables } from '../migrations.ts';
import { registrationDecider } from '../registrations/registration.ts';
import type { Settings } from '../settings.ts';

/** Registers every identity that this gateway hosts, and publishes each version of its card. */
@Injectable()
export class HostedIdentities implements Following<Tables> {
  readonly logs = { identity: ['AgentAdded', 'AgentRefreshed'] };

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly log: EventLog<RegistryEvent>,
  ) {}

  async apply(tx: Database<Tables>, events: FollowedEvent[]): Promise<void> {
    const publicUrl = this.settings.HANDFAST_PUBLIC_URL;
    for (const { id, type, data, time, actor } of events) {
      const { name, did, card, cardUrl } = IDENTITY_EVENTS.AgentRefreshed.parse(data);
      const agentId = agentIdOf(new URL(publicUrl).hostname, name);
      const options = { actor, tx };

      if (type === 'AgentAdded') {
        const controller = IDENTITY_EVENTS.AgentAdded.parse(data).owner.did;
        const register = { type: 'Register', agentId, did, name, controller } as const;
        await this.log.execute(agentId, registrationDecider, register, options);
      }

      const cardDigest = sha256(card);
      await tx
        .insertInto('snapshots')
        .values({ digest: cardDigest, bytes: Buffer.from(card) })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      const { description, ...summary } = summariseCard(JSON.parse(card) as AgentCard);
      const publication: Publication = {
        ...summary,
        publicationId: `urn:uuid:${id}`,
        agentCardUri: cardUrl,
        cardDigest,
        observedAt: time,
        disclosureClass: 'public',
        publisher: did,
      };
      await this.log.execute(
        agentId,
        registrationDecider,
        { type: 'Publish', description, publication },
        options,
      );
    }
  }
}
