import type { PolicyEvent } from '@handfast/contracts';
import type { Database, Projection, StoredEvent } from '@handfast/event-log';
import { advance, PROGRESS_EVENTS, type ProgressEvent, PROPOSED } from './progress.ts';
import type { ConnectionTables } from './tables.ts';

type Proposed = Extract<PolicyEvent, { type: 'ConnectionProposed' }>;
type Tx = Database<ConnectionTables>;

async function insert(tx: Tx, { data, position, time }: StoredEvent<Proposed>): Promise<void> {
  const { connectionId: id, terms, kind, partner } = data;
  await tx
    .insertInto('connections')
    .values({
      ...PROPOSED,
      id,
      position,
      kind,
      partner,
      subject: terms.subject,
      audience: terms.audience,
      terms: JSON.stringify(terms),
      scopes: JSON.stringify(data.scopes),
      terms_digest: data.termsDigest,
      created_at: time,
      expires_at: new Date(terms.expires),
    })
    .execute();
}

async function update(tx: Tx, event: StoredEvent<ProgressEvent>): Promise<void> {
  const id = event.data.connectionId;
  const before = await tx
    .selectFrom('connections')
    .select(['status', 'holds', 'countersigner', 'sequence', 'acknowledged', 'reason'])
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  await tx
    .updateTable('connections')
    .set({
      ...advance(before, event),
      ...(event.type === 'ConnectionAccepted' && { token_digest: event.data.tokenDigest }),
      ...(event.type === 'ConnectionRevoked' && { revoked_at: event.time }),
    })
    .where('id', '=', id)
    .execute();
}

export const connectionsProjection: Projection<Proposed | ProgressEvent, ConnectionTables> = {
  tables: ['connections'],
  types: ['ConnectionProposed', ...PROGRESS_EVENTS],
  async apply(tx, events) {
    for (const event of events)
      await (event.type === 'ConnectionProposed' ? insert(tx, event) : update(tx, event));
  },
};
