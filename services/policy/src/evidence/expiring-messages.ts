import type { PolicyEvent } from '@handfast/contracts';
import type { Projection } from '@handfast/event-log';
import { sql } from 'kysely';

export interface ExpiryTables {
  expiring_messages: { position: number; id: string; connection_id: string | null; due_at: Date };
}

export const EXPIRING_MESSAGES_MIGRATION = `
  -- The decisions whose inputs still hold a message that delete_after will take.
  create table expiring_messages (
    position bigint primary key,
    id uuid not null,
    connection_id text collate "C",
    due_at timestamptz not null
  );
  create index on expiring_messages (due_at);
`;

export const expiringMessagesProjection: Projection<
  Extract<PolicyEvent, { type: 'CallDecided' | 'InputsErased' }>,
  ExpiryTables
> = {
  tables: ['expiring_messages'],
  types: ['CallDecided', 'InputsErased'],
  concerns: ({ type, data }) => type === 'InputsErased' || data.messageLifetime !== undefined,
  async apply(tx, events) {
    const added = events.flatMap(({ type, data, position, id, time }) => {
      if (type !== 'CallDecided') return [];
      const due_at = new Date(Date.parse(time) + (data.messageLifetime ?? 0) * 1000);
      return { position, id, connection_id: data.connectionId, due_at };
    });
    if (added.length > 0) await tx.insertInto('expiring_messages').values(added).execute();
    const erased = events.flatMap(({ type, data }) =>
      type === 'InputsErased' ? data.positions : [],
    );
    if (erased.length > 0)
      await sql`delete from expiring_messages where position = any(${erased}::bigint[])`.execute(
        tx,
      );
  },
};
