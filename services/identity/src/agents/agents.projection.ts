import type { IdentityEvent } from '@handfast/contracts';
import type { Database, Projection } from '@handfast/event-log';
import type { Tables } from '../migrations.ts';

export const agentsProjection: Projection<
  Extract<IdentityEvent, { type: 'AgentAdded' | 'AgentLabelled' }>,
  Tables
> = {
  tables: ['agents'],
  types: ['AgentAdded', 'AgentLabelled'],
  async apply(tx: Database<Tables>, events) {
    const rows = events.flatMap(({ type, data }) => {
      if (type !== 'AgentAdded') return [];
      const { name, did, owner, labels = {} } = data;
      return { name, did, owner: owner.name, labels: JSON.stringify(labels) };
    });
    if (rows.length > 0) await tx.insertInto('agents').values(rows).execute();
    for (const { data } of events.filter(({ type }) => type === 'AgentLabelled'))
      await tx
        .updateTable('agents')
        .set({ labels: JSON.stringify(data.labels) })
        .where('name', '=', data.name)
        .execute();
  },
};
