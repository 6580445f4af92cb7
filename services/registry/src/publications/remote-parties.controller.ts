import { Handles } from '@handfast/bus';
import {
  RegisterRemoteParty,
  type Registration,
  type RegistryEvent,
  type RequestOf,
} from '@handfast/contracts';
import { EventLog, Follower } from '@handfast/event-log';
import { Controller } from '@nestjs/common';
import { CardSignatures } from './card-signatures.ts';
import { observe, Observations } from './observations.ts';
import { Enforcement } from '../registrations/enforcement.ts';
import { remoteAgentOf } from '../registrations/new-agents.ts';
import { registrationDecider } from '../registrations/registration.ts';
import { Registrations } from '../registrations/registrations.ts';

@Controller()
export class RemotePartiesController {
  constructor(
    private readonly registrations: Registrations,
    private readonly observations: Observations,
    private readonly signatures: CardSignatures,
    private readonly log: EventLog<RegistryEvent>,
    private readonly follower: Follower,
    private readonly enforcement: Enforcement,
  ) {}

  @Handles(RegisterRemoteParty)
  async register({
    party,
    card,
    actor,
  }: RequestOf<typeof RegisterRemoteParty>): Promise<Registration> {
    await this.follower.catchUp();
    const known = await this.registrations.find(party);
    if (!known?.hosted) {
      const agent = remoteAgentOf(party, party);
      const observed =
        card && observe(card.url, Buffer.from(card.base64, 'base64'), { needsEndpoint: false });
      await this.log.execute(
        agent.agentId,
        registrationDecider,
        { type: 'Register', agent },
        { actor },
      );
      if (observed) {
        const signature = await this.signatures.outcomeOf(observed.card, observed.uri);
        const terms = {
          disclosureClass: 'private',
          publisher: actor,
          provenance: 'peer',
          signature,
        } as const;
        await this.observations.record(agent.agentId, observed, terms, {
          actor,
          onlyIfChanged: true,
        });
      }
    }
    await this.enforcement.confirm();
    return this.registrations.get(party);
  }
}
