import type { RegistryEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import type { Tables } from '../migrations.ts';

export const grantsProjection: Projection<RegistryEvent, Tables> = {
  tables: ['grants', 'recognitions'],
  types: ['GrantIssued', 'GrantStatusChanged', 'RecognitionChanged'],
  async apply(tx, events) {
    for (const { type, data, position, time } of events) {
      if (type === 'GrantIssued') {
        const { terms, digest, path } = data;
        const { agent: agent_id, principal } = terms.subject;
        const row = { id: terms.record_id, position, agent_id, principal, digest, path };
        await tx
          .insertInto('grants')
          .values({ ...row, status: 'active', terms: JSON.stringify(terms) })
          .execute();
      } else if (type === 'GrantStatusChanged') {
        await tx.updateTable('grants').set({ status: data.to }).where('id', '=', data.id).execute();
      } else if (type === 'RecognitionChanged') {
        const state = JSON.stringify(data.recognition);
        await tx
          .insertInto('recognitions')
          .values({ domain: data.domain, position, time, state })
          .execute();
      }
    }
  },
};
