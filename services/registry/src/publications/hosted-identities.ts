import { keyIdOf } from '@handfast/arp';
import { agentIdOf } from '@handfast/arpa';
import type { IdentityEvent, RegistryEvent } from '@handfast/contracts';
import { type Database, EventLog, type FollowedEvent, type Following } from '@handfast/event-log';
import { isAmong, SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { Tables } from '../migrations.ts';
import { FrozenOwners } from '../registrations/frozen-owners.ts';
import { registrationDecider } from '../registrations/registration.ts';
import type { Settings } from '../settings.ts';
import { CardSignatures, outcomeWith } from './card-signatures.ts';
import { type Newcomer, observe, Observations } from './observations.ts';

type CardEvent = Extract<IdentityEvent, { type: 'AgentAdded' | 'AgentRefreshed' }>;

type KeyEvent = Extract<IdentityEvent, { type: 'OwnerKeyRotated' }>;

type Version = Omit<Newcomer, 'agent'> & { event: FollowedEvent<CardEvent>; agentId: string };

function newcomerOf({ event: { type, data }, agentId, ...rest }: Version): Newcomer[] {
  if (type !== 'AgentAdded') return [];
  const { did, name, owner } = data;
  const domain = name.includes('.') ? name : undefined;
  return [{ ...rest, agent: { agentId, did, name, controller: owner.did, domain, hosted: true } }];
}

/** Registers every identity that this gateway hosts, and publishes each version of its card. */
@Injectable()
export class HostedIdentities implements Following<Tables, CardEvent | KeyEvent> {
  readonly logs = { identity: ['AgentAdded', 'AgentRefreshed', 'OwnerKeyRotated'] };

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly log: EventLog<RegistryEvent>,
    private readonly observations: Observations,
    private readonly signatures: CardSignatures,
    private readonly frozenOwners: FrozenOwners,
  ) {}

  async apply(tx: Database<Tables>, events: FollowedEvent<CardEvent | KeyEvent>[]): Promise<void> {
    const cards = events.filter(
      (event): event is FollowedEvent<CardEvent> => event.type !== 'OwnerKeyRotated',
    );
    if (cards.length > 0) await this.publish(tx, cards);
    for (const event of events)
      if (event.type === 'OwnerKeyRotated') await this.passControl(tx, event);
  }

  /** The owner is the same, so unlike a transfer this ends no grant. */
  private async passControl(
    tx: Database<Tables>,
    { data, actor }: FollowedEvent<KeyEvent>,
  ): Promise<void> {
    const agents = await tx
      .selectFrom('agents')
      .select('agent_id')
      .where((eb) => eb.and({ controller: data.previous, hosted: true }))
      .execute();
    const command = { type: 'Transfer', controller: data.did } as const;
    for (const { agent_id: agentId } of agents)
      await this.log.execute(agentId, registrationDecider, command, { actor, tx });
  }

  private async publish(tx: Database<Tables>, events: FollowedEvent<CardEvent>[]): Promise<void> {
    // Before the first append, which holds up every other writer until the commit.
    const all = await Promise.all(events.map((event) => this.versionOf(event)));
    const dids = events.map(({ data }) => data.did);
    const rows = await tx
      .selectFrom('agents')
      .select(['did', 'agent_id'])
      .where(isAmong('did', dids))
      .execute();
    const holders = new Map(rows.map(({ did, agent_id: agentId }) => [did, agentId]));
    // Adding a partner's name is refused, unless pairing with it wins a race. That must not stop the log.
    const versions = all.filter(
      ({ event, agentId }) => (holders.get(event.data.did) ?? agentId) === agentId,
    );

    const newcomers = versions.flatMap(newcomerOf).filter(({ agent }) => !holders.has(agent.did));
    await this.observations.introduce(tx, newcomers);
    await this.frozenOwners.suspendNew(
      tx,
      versions.flatMap(({ event: { type, data }, agentId }) =>
        type === 'AgentAdded' ? { agentId, owner: data.owner.name } : [],
      ),
    );
    for (const version of versions)
      if (version.event.type === 'AgentRefreshed') await this.republish(tx, version);
  }

  private async versionOf(event: FollowedEvent<CardEvent>): Promise<Version> {
    const { name, did, card, cardUrl, disclosure: disclosureClass = 'public' } = event.data;
    const agentId = agentIdOf(new URL(this.settings.HANDFAST_PUBLIC_URL).hostname, name);
    const observed = observe(cardUrl, Buffer.from(card));
    const signature =
      event.type === 'AgentAdded'
        ? outcomeWith(observed.card, new Map([[keyIdOf(did), event.data.publicKey]]))
        : await this.signatures.outcomeOf(observed.card);
    const terms = { disclosureClass, publisher: did, provenance: 'hosted', signature } as const;
    return { event, agentId, observed, terms, actor: event.actor };
  }

  /** A card that changes its class leaves the old one, with all its earlier versions. */
  private async republish(
    tx: Database<Tables>,
    { agentId, observed, terms, actor }: Version,
  ): Promise<void> {
    const left = await tx
      .selectFrom('publications')
      .select('publication')
      .where('agent_id', '=', agentId)
      .where('slot', '!=', terms.disclosureClass)
      .where('ended_at', 'is', null)
      .execute();
    for (const { publication } of left) {
      const isExposed =
        terms.disclosureClass === 'private' && publication.disclosureClass === 'public';
      if (publication.provenance !== 'hosted' && !isExposed) continue;
      await this.log.execute(
        agentId,
        registrationDecider,
        { type: 'Withdraw', publication },
        { actor, tx },
      );
    }
    await this.observations.record(agentId, observed, terms, { actor, tx, onlyIfChanged: true });
  }
}
