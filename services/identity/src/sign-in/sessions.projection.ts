import type { IdentityEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import type { Tables } from '../migrations.ts';

type SessionEvent = Extract<IdentityEvent, { type: 'SessionStarted' | 'SessionEnded' }>;

/** The sessions that nobody has ended. */
export const sessionsProjection: Projection<SessionEvent, Tables> = {
  tables: ['sessions'],
  types: ['SessionStarted', 'SessionEnded'],
  async apply(tx, events) {
    for (const { type, position, data } of events) {
      if (type === 'SessionEnded') {
        await tx.deleteFrom('sessions').where('id', '=', data.id).execute();
      } else {
        const row = { position, id: data.id, expires_at: new Date(data.expiresAt) };
        await tx.insertInto('sessions').values(row).execute();
      }
    }
  },
};
