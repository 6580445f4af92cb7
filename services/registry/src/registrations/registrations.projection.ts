import type { RegistryEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import type { Tables } from '../migrations.ts';

export const registrationsProjection: Projection<RegistryEvent, Tables> = {
  tables: ['publications', 'agents'],
  types: ['AgentRegistered', 'CardPublished', 'AgentStatusChanged'],
  async apply(tx, events) {
    for (const { type, data } of events) {
      const agent_id = data.agentId;
      if (type === 'AgentRegistered') {
        const row = { agent_id, did: data.did, name: data.name, status: 'active' } as const;
        await tx.insertInto('agents').values(row).execute();
      } else if (type === 'AgentStatusChanged') {
        await tx
          .updateTable('agents')
          .set({ status: data.to })
          .where('agent_id', '=', agent_id)
          .execute();
      } else {
        const { publication } = data;
        const current = {
          publication_id: publication.publicationId,
          publication: JSON.stringify(publication),
        };
        await tx
          .insertInto('publications')
          .values({ agent_id, ...current })
          .onConflict((conflict) => conflict.column('agent_id').doUpdateSet(current))
          .execute();
      }
    }
  },
};
