import type { IdentityEvent } from '@handfast/contracts';
import type { Database, Projection } from '@handfast/event-log';
import type { Tables } from '../migrations.ts';

export const agentsProjection: Projection<
  Extract<IdentityEvent, { type: 'AgentAdded' }>,
  Tables
> = {
  tables: ['agents'],
  types: ['AgentAdded'],
  async apply(tx: Database<Tables>, events) {
    const rows = events.map(({ data: { name, did, owner } }) => ({ name, did, owner: owner.name }));
    await tx.insertInto('agents').values(rows).execute();
  },
};
