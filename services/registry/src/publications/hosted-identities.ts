import { agentIdOf } from '@handfast/arpa';
import type { IdentityEvent, RegistryEvent } from '@handfast/contracts';
import { type Database, EventLog, type FollowedEvent, type Following } from '@handfast/event-log';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { Tables } from '../migrations.ts';
import { registrationDecider } from '../registrations/registration.ts';
import type { Settings } from '../settings.ts';
import { CardSignatures } from './card-signatures.ts';
import { observe, Observations } from './observations.ts';

type CardEvent = Extract<IdentityEvent, { type: 'AgentAdded' | 'AgentRefreshed' }>;

/** Registers every identity that this gateway hosts, and publishes each version of its card. */
@Injectable()
export class HostedIdentities implements Following<Tables, CardEvent> {
  readonly logs = { identity: ['AgentAdded', 'AgentRefreshed'] };

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly log: EventLog<RegistryEvent>,
    private readonly observations: Observations,
    private readonly signatures: CardSignatures,
  ) {}

  async apply(tx: Database<Tables>, events: FollowedEvent<CardEvent>[]): Promise<void> {
    const { hostname } = new URL(this.settings.HANDFAST_PUBLIC_URL);
    const cards = events.map((event) => {
      const { name, did, card, cardUrl } = event.data;
      return { ...event, name, did, observed: observe(cardUrl, Buffer.from(card)) };
    });
    // Before the first append, which holds up every other writer until the commit.
    const outcomes = await Promise.all(
      cards.map(async (card) => ({
        ...card,
        signature: await this.signatures.outcomeOf(card.observed.card),
      })),
    );
    for (const { type, data, actor, name, did, observed, signature } of outcomes) {
      const agentId = agentIdOf(hostname, name);
      // Adding such a name is refused, unless pairing with it wins a race. That must not stop the log.
      const holder = await tx
        .selectFrom('agents')
        .select('agent_id')
        .where('did', '=', did)
        .executeTakeFirst();
      if (holder && holder.agent_id !== agentId) continue;
      if (type === 'AgentAdded') {
        const controller = data.owner.did;
        const domain = name.includes('.') ? name : undefined;
        const agent = { agentId, did, name, controller, domain, hosted: true };
        await this.log.execute(
          agentId,
          registrationDecider,
          { type: 'Register', agent },
          { actor, tx },
        );
      }
      const terms = {
        disclosureClass: 'public',
        publisher: did,
        provenance: 'hosted',
        signature,
      } as const;
      await this.observations.record(agentId, observed, terms, { actor, tx, onlyIfChanged: true });
    }
  }
}
