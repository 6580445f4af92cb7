import type { IdentityEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import type { Tables } from '../migrations.ts';

type Created = Extract<IdentityEvent, { type: 'ApiKeyCreated' }>;

export const apiKeysProjection: Projection<Created, Tables> = {
  tables: ['api_keys'],
  types: ['ApiKeyCreated'],
  async apply(tx, events) {
    const rows = events.map(({ position, data }) => ({ position, id: data.id }));
    await tx.insertInto('api_keys').values(rows).execute();
  },
};
