import type { PolicyEvent } from '@handfast/contracts';
import type { Database, Projection, StoredEvent } from '@handfast/event-log';
import {
  advance,
  type Progress,
  PROGRESS_EVENTS,
  type ProgressEvent,
  PROPOSED,
} from './progress.ts';
import { renewalTimeOf } from './schedule.ts';
import type { ConnectionTables } from './tables.ts';

type Proposed = Extract<PolicyEvent, { type: 'ConnectionProposed' }>;
type Reinstated = Extract<PolicyEvent, { type: 'ConnectionReinstated' }>;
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
      agreement: data.agreement?.name,
      agreement_version: data.agreement?.version,
      lifetime: data.lifetimeSeconds,
    })
    .execute();
}

/** Whether it keeps its two agents out of agreements. Ending a suspended one lifts nothing. */
function stopsPair(before: Progress & { stops_pair: boolean }, event: ProgressEvent): boolean {
  if (event.type === 'ConnectionSuspended') return true;
  if (event.type === 'ConnectionResumed') return false;
  // A suspension that stands goes on in the successor.
  if (event.type === 'ConnectionRevoked' && event.data.successor) return false;
  const isRevoked = event.type === 'ConnectionRevoked' && event.data.reason === 'user_requested';
  return before.stops_pair || (isRevoked && before.status !== 'proposed');
}

async function reinstate(tx: Tx, { data }: Reinstated): Promise<void> {
  await tx
    .updateTable('connections')
    .set({ stops_pair: false })
    .where('id', '=', data.connectionId)
    .execute();
}

async function update(tx: Tx, event: StoredEvent<ProgressEvent>): Promise<void> {
  const id = event.data.connectionId;
  const {
    terms,
    kind,
    partner,
    created_at: createdAt,
    lifetime,
    ...before
  } = await tx
    .selectFrom('connections')
    .select(['status', 'holds', 'countersigner', 'sequence', 'acknowledged', 'reason'])
    .select(['line', 'renewal', 'pending', 'successor', 'overlap', 'retired', 'rekeyed'])
    .select(['terms', 'kind', 'partner', 'created_at', 'lifetime', 'stops_pair'])
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  const after = advance(before, event);
  const lifetimeSeconds = lifetime ?? undefined;
  await tx
    .updateTable('connections')
    .set({
      ...after,
      stops_pair: kind === 'hosted' && stopsPair(before, event),
      renews_at: renewalTimeOf({ ...after, terms, kind, partner, createdAt, lifetimeSeconds }),
      ...(event.type === 'ConnectionAccepted' && {
        token_digest: event.data.tokenDigest,
        former_owners: event.data.formerOwners,
      }),
      ...(event.type === 'ConnectionRevoked' && { revoked_at: event.time }),
    })
    .where('id', '=', id)
    .execute();
}

export const connectionsProjection: Projection<
  Proposed | Reinstated | ProgressEvent,
  ConnectionTables
> = {
  tables: ['connections'],
  types: ['ConnectionProposed', 'ConnectionReinstated', ...PROGRESS_EVENTS],
  async apply(tx, events) {
    for (const event of events) {
      if (event.type === 'ConnectionProposed') await insert(tx, event);
      else if (event.type === 'ConnectionReinstated') await reinstate(tx, event);
      else await update(tx, event);
    }
  },
};
