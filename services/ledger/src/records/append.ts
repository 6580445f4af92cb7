import type { LedgerAction } from '@handfast/contracts';
import { type Database, newId, textArray } from '@handfast/event-log';
import { type ChainLink, hashOf, link } from '@handfast/evidence';
import { sql } from 'kysely';
import { validate as isUuid } from 'uuid';
import type { Tables } from '../migrations.ts';
import { archivedChains } from './archived.ts';
import { type Entry, entryOf } from './entry.ts';
import { facetsOf } from './facets.ts';
import { projectRecords, type Sequenced } from './projections.ts';

type Head = ChainLink & { facets: string[] };

/** Makes this transaction the only one that adds records, and gives the next index. */
export async function lockTree(tx: Database<Tables>): Promise<number> {
  return (await tx.selectFrom('tree').select('size').forUpdate().executeTakeFirstOrThrow()).size;
}

/** The last record of each chain. */
async function headsOf(db: Database<Tables>, chains: string[]): Promise<Map<string, Head>> {
  const { rows } = await sql<Pick<Tables['records'], 'chain' | 'seq' | 'facets' | 'bytes'>>`
    select last.* from unnest(${chains}::text[]) as wanted (chain), lateral (
      select chain, seq, facets, bytes from records
      where chain = wanted.chain order by seq desc limit 1
    ) as last`.execute(db);
  const heads = new Map<string, Head>(
    rows.map(({ chain, seq, facets, bytes }) => [chain, { seq, facets, hash: hashOf(bytes) }]),
  );
  // The commit that removes a chain's last record leaves it here, so this comes second.
  const headless = chains.filter((chain) => !heads.has(chain));
  for (const head of await archivedChains(db, headless)) heads.set(head.chain, head);
  return heads;
}

/** Adds entries to their chains and to the tree. `size` is what `lockTree` gave. */
export async function appendRecords(
  tx: Database<Tables>,
  size: number,
  entries: Entry[],
): Promise<void> {
  const heads = await headsOf(tx, [...new Set(entries.map(({ chain }) => chain))]);
  const records = entries.map((entry) => {
    const last = heads.get(entry.chain);
    const record = { ...link(entry, last), entry, facets: facetsOf(entry, last?.facets ?? []) };
    heads.set(entry.chain, record);
    return record satisfies Sequenced;
  });
  const taskOf = ({ data }: Entry): string | null =>
    isUuid(data.taskId) ? (data.taskId as string) : null;
  await sql`
    with grown as (update tree set size = size + ${records.length})
    insert into records (index, id, time, chain, seq, task, facets, bytes)
    select ${size - 1} + ordinal, id::uuid, time::timestamptz, chain, seq, task::uuid,
      string_to_array(facets, ' '), bytes
    from unnest(
      ${textArray(entries.map(({ id }) => id))},
      ${textArray(entries.map(({ time }) => time))},
      ${textArray(entries.map(({ chain }) => chain))},
      ${records.map(({ seq }) => seq)}::bigint[],
      ${textArray(entries.map(taskOf))},
      ${textArray(records.map(({ facets }) => facets.join(' ')))},
      ${textArray(records.map(({ bytes }) => bytes))}
    ) with ordinality as batch (id, time, chain, seq, task, facets, bytes, ordinal)`.execute(tx);
  await projectRecords(tx, size, records);
}

/** Records an action of the ledger's own, and gives the record's id. */
export async function appendAction(
  tx: Database<Tables>,
  size: number,
  action: LedgerAction & { actor: string | null },
): Promise<string> {
  const own = { log: 'ledger', position: size, schemaVersion: 1, contentDigest: null };
  const entry = entryOf({ ...action, ...own, id: newId(), time: new Date().toISOString() });
  await appendRecords(tx, size, [entry]);
  return entry.id;
}
