import type { Database } from '@handfast/event-log';
import { connectionChainOf, type LedgerRecord } from '@handfast/evidence';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { type Condition, searchRecords } from './search.ts';

const PAGE_SIZE = 2_000;

/** Whoever accepts a connection is handed its bearer too. */
const HANDS_OVER = ['BearerDisclosed', 'ConnectionAccepted'];

/** What must be kept of a record for its bearer to be followed, if anything. */
export function handoverIn({ type, data }: LedgerRecord): LedgerRecord['data'] | undefined {
  const { twin, successor, overlapUntil } = data;
  if (HANDS_OVER.includes(type)) return { twin };
  return type === 'ConnectionRevoked' && successor ? { successor, overlapUntil } : undefined;
}

/** What the holder of a bearer can cause. */
export const USES_OF_A_BEARER = ['kind:decision', 'kind:count', 'kind:outcome', 'kind:read'];

async function* actionsOf(
  db: Database<Tables>,
  condition: Omit<Condition, 'facets'>,
): AsyncGenerator<Pick<LedgerRecord, 'type' | 'chain' | 'time' | 'data'>> {
  const { actor, chains } = condition;
  let archived = db.selectFrom('archived_handovers').selectAll().orderBy('index');
  if (actor) archived = archived.where('actor', '=', actor);
  if (chains)
    archived = archived.where(
      sql<boolean>`time >= (${JSON.stringify(chains)}::jsonb ->> chain) collate "C"`,
    );
  yield* await archived.execute();

  const anyOf = [{ ...condition, facets: [['kind:admin']] }];
  for (let after: number | undefined = -1; after !== undefined;) {
    const rows = await searchRecords(db, { anyOf, after }, 'asc', PAGE_SIZE);
    for (const { bytes } of rows) yield JSON.parse(bytes) as LedgerRecord;
    after = rows[PAGE_SIZE - 1]?.index;
  }
}

/** The chains of the connections whose bearers `actor` has had, each with the time it first did. */
export async function bearersGivenTo(
  db: Database<Tables>,
  actor: string,
): Promise<Record<string, string>> {
  const chains: Record<string, string> = {};
  for await (const { type, chain, time, data } of actionsOf(db, { actor })) {
    if (!HANDS_OVER.includes(type)) continue;
    chains[chain] ??= time;
    if (typeof data.twin === 'string') chains[connectionChainOf(data.twin)] ??= time;
  }
  // During an overlap, a bearer's calls are decided, and recorded, on the connection that renews it.
  const until = new Map<string, string>();
  for (let latest = { ...chains }; Object.keys(latest).length > 0;) {
    const renewals: Record<string, string> = {};
    for await (const { type, chain, time, data } of actionsOf(db, { chains: latest })) {
      if (type !== 'ConnectionRevoked' || typeof data.successor !== 'string') continue;
      const end = until.get(chain) ?? data.overlapUntil;
      const next = connectionChainOf(data.successor);
      if (typeof end !== 'string' || end <= time || until.has(next)) continue;
      until.set(next, end);
      chains[next] = renewals[next] = time;
    }
    latest = renewals;
  }
  return chains;
}
