import type { PolicyEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import type { Tables } from '../migrations.ts';
import { STATUS_AFTER } from './connection.ts';

type Event = Extract<PolicyEvent, { type: `Connection${string}` }>;

export const connectionsProjection: Projection<Event, Tables> = {
  tables: ['connections'],
  types: ['ConnectionProposed', ...(Object.keys(STATUS_AFTER) as Event['type'][])],
  async apply(tx, events) {
    for (const { type, data, position, time } of events) {
      const id = data.connectionId;
      if (type === 'ConnectionProposed') {
        const { subject, audience } = data.terms;
        const terms = { terms: JSON.stringify(data.terms), terms_digest: data.termsDigest };
        await tx
          .insertInto('connections')
          .values({
            id,
            position,
            status: 'proposed',
            subject,
            audience,
            ...terms,
            created_at: time,
          })
          .execute();
      } else {
        const signed = type === 'ConnectionAccepted' && {
          countersigner: data.countersigner,
          token_digest: data.tokenDigest,
        };
        await tx
          .updateTable('connections')
          .set({ status: STATUS_AFTER[type], ...signed })
          .where('id', '=', id)
          .execute();
      }
    }
  },
};
