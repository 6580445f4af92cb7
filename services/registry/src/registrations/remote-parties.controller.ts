import { parseJson, readRuntimeCard } from '@handfast/a2a';
import { agentIdOf, type Publication } from '@handfast/arpa';
import { Bus, Handles } from '@handfast/bus';
import {
  catchUpOf,
  RegisterRemoteParty,
  type Registration,
  type RegistryEvent,
  type RequestOf,
} from '@handfast/contracts';
import { EventLog, Follower } from '@handfast/event-log';
import { sha256 } from '@handfast/evidence';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { v7 as uuid } from 'uuid';
import type { Tables } from '../migrations.ts';
import { registrationDecider } from './registration.ts';
import { Registrations } from './registrations.ts';

@Controller()
export class RemotePartiesController {
  constructor(
    private readonly registrations: Registrations,
    private readonly db: Kysely<Tables>,
    private readonly log: EventLog<RegistryEvent>,
    private readonly follower: Follower,
    private readonly bus: Bus,
  ) {}

  @Handles(RegisterRemoteParty)
  async register({
    party,
    card,
    actor,
  }: RequestOf<typeof RegisterRemoteParty>): Promise<Registration> {
    await this.follower.catchUp();
    const host = URL.parse(party)?.hostname || party.split(':')[2]?.split('%')[0] || 'unknown';
    const agentId = agentIdOf(host, `remote:${sha256(party).slice(0, 24)}`);
    const known = await this.registrations.find(party);
    if (!known || known.agent_id === agentId) {
      const register = {
        type: 'Register',
        agentId,
        did: party,
        name: party,
        controller: party,
      } as const;
      await this.log.execute(agentId, registrationDecider, register, { actor });
      if (card) await this.publish(agentId, card.url, Buffer.from(card.base64, 'base64'), actor);
    }
    await this.bus.call(catchUpOf('policy'), {});
    return this.registrations.get(party);
  }

  private async publish(agentId: string, url: string, bytes: Buffer, actor: string): Promise<void> {
    const card = readRuntimeCard(parseJson(bytes));
    const cardDigest = sha256(bytes);
    await this.db
      .insertInto('snapshots')
      .values({ digest: cardDigest, bytes })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    const publication: Publication = {
      publicationId: `urn:uuid:${uuid()}`,
      agentCardUri: url,
      cardDigest,
      observedAt: new Date().toISOString(),
      disclosureClass: 'private',
      publisher: actor,
      representationVersion: card.version ?? '',
      protocolVersions: [card.interface.dialect],
      skills: (card.skills ?? []).map(({ id }) => id),
      capabilities: [],
    };
    const command = { type: 'Publish', description: card.description ?? '', publication } as const;
    await this.log.execute(agentId, registrationDecider, command, { actor });
  }
}
