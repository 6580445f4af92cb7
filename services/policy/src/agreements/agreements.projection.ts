import type { PolicyEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import { agreementDecider } from './agreement.ts';
import type { AgreementTables } from './tables.ts';

type Event = Extract<PolicyEvent, { type: `Agreement${string}` }>;

export const agreementsProjection: Projection<Event, AgreementTables> = {
  tables: ['agreements'],
  types: ['AgreementSet', 'AgreementRemoved'],
  async apply(tx, events) {
    for (const event of events) {
      await tx.deleteFrom('agreements').where('name', '=', event.data.name).execute();
      if (event.type !== 'AgreementSet') continue;
      const { name, version, agents, peers } = event.data;
      const body = JSON.stringify(agreementDecider.evolve(null, event));
      await tx
        .insertInto('agreements')
        .values({ name, version, callee_owner: agents.owner, caller_owner: peers.owner, body })
        .execute();
    }
  },
};
