import type { Held, LegalHold, PolicyEvent } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import type { Database, Decider, Projection } from '@handfast/event-log';
import { type RawBuilder, sql } from 'kysely';
import { idsInLineOf } from '../connections/lines.ts';

export interface HoldTables {
  /** Those that are in place. */
  legal_holds: { position: number; id: string; connection_id: string | null };
}

export const LEGAL_HOLDS_MIGRATION = `
  create table legal_holds (position bigint primary key, id text not null unique, connection_id text)
`;

type HoldEvent = Extract<PolicyEvent, { type: `LegalHold${string}` }>;
type Command = ({ type: 'Place' } & Omit<LegalHold, 'placedAt'>) | { type: 'Release' };

export const holdStreamOf = (id: string): string => `legal-hold:${id}`;

export const holdDecider: Decider<LegalHold & { isReleased: boolean }, Command, PolicyEvent> = {
  decide(hold, command) {
    if (command.type === 'Place') {
      const { id, connectionId, reason } = command;
      // The reason may name a case, and the connection's records may be shown to its other party.
      return [{ type: 'LegalHoldPlaced', data: { id, connectionId }, content: { reason } }];
    }
    if (!hold) throw new HandfastError('legal_hold_not_found', 'No legal hold has that id.');
    const { id, connectionId, isReleased } = hold;
    return isReleased ? [] : [{ type: 'LegalHoldReleased', data: { id, connectionId } }];
  },
  evolve(hold, event) {
    if (event.type !== 'LegalHoldPlaced') return hold && { ...hold, isReleased: true };
    return { ...event.data, ...event.content, placedAt: event.time, isReleased: false };
  },
};

export const legalHoldsProjection: Projection<HoldEvent, HoldTables> = {
  tables: ['legal_holds'],
  types: ['LegalHoldPlaced', 'LegalHoldReleased'],
  async apply(tx, events) {
    for (const { type, data, position } of events) {
      const row = { position, id: data.id, connection_id: data.connectionId };
      if (type === 'LegalHoldPlaced') await tx.insertInto('legal_holds').values(row).execute();
      else await tx.deleteFrom('legal_holds').where('id', '=', data.id).execute();
    }
  },
};

/** Whether a row of `legal_holds` covers this connection. */
export const covers = (connectionId: unknown): RawBuilder<boolean> =>
  sql`(connection_id is null or connection_id in (${idsInLineOf(connectionId)}))`;

/** A hold on a connection covers its line, whose tasks may span several. */
export async function readHeld(db: Database<HoldTables>): Promise<Held> {
  const { rows } = await sql<{ id: string | null }>`
    select distinct coalesce(covered.id, connection_id) as id from legal_holds
    left join lateral (${idsInLineOf(sql`connection_id`)}) as covered on true`.execute(db);
  const connections = rows.flatMap(({ id }) => id ?? []);
  return { everything: connections.length < rows.length, connections };
}
