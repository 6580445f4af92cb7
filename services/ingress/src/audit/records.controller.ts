import { type InputOf, type OutputOf, ROUTES } from '@handfast/admin-api';
import { Bus } from '@handfast/bus';
import { FindHostedAgent, ListRecords, type LogName } from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { Controller } from '@nestjs/common';
import { Input, Serves } from '../admin/routing.ts';
import { References } from '../identities/references.ts';
import { didOfWritten, didSpeltAs } from '../identities/spellings.ts';

/** The record is most wanted in an incident, so a list can go on without the services that are down. */
@Controller()
export class RecordsController {
  constructor(
    private readonly find: References,
    private readonly bus: Bus,
  ) {}

  @Serves(ROUTES.listRecords)
  async list(
    @Input() { agent, partial, ...query }: InputOf<typeof ROUTES.listRecords>,
  ): Promise<OutputOf<typeof ROUTES.listRecords>> {
    const despite: LogName[] | undefined = partial ? [] : undefined;
    const without = (service: LogName) => (error: unknown) => {
      if (!despite || !hasCode(error, 'unavailable')) throw error;
      despite.push(service);
    };
    await this.find.assertKnown(query.connection).catch(without('policy'));
    if (agent === undefined) return this.bus.call(ListRecords, { ...query, despite });
    const found = await this.find.registrationOf(agent).catch(without('registry'));
    const names = found ? [found.did, found.agent_id] : [await this.didWithoutRegistry(agent)];
    return this.bus.call(ListRecords, { ...query, agent: names, despite });
  }

  private async didWithoutRegistry(reference: string): Promise<string> {
    const did = didOfWritten(didSpeltAs(reference) ?? reference);
    if (did) return did;
    const { agent } = await this.bus.call(FindHostedAgent, { name: reference.toLowerCase() });
    if (agent) return agent.did;
    throw new HandfastError(
      'unavailable',
      'The registry service is not answering. Meanwhile, name the agent by its DID.',
    );
  }
}
