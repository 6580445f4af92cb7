import { HandfastError } from '@handfast/errors';
import type { Database } from '@handfast/event-log';
import { hashOf, type LedgerRecord, TILE_WIDTH } from '@handfast/evidence';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { archivedChains, type ArchiveRow } from '../records/archived.ts';
import { handoverIn } from '../records/bearers.ts';
import { agentFacetOf, agentsIn, facetsOf } from '../records/facets.ts';
import { BLOCK_SIZE } from '../records/projections.ts';
import { searchRecords } from '../records/search.ts';

const RECORDS_AT_ONCE = 1_000;
const TILES_AT_ONCE = 500;

/** Whoever saved a checkpoint can have it proved for at least this long, whatever is archived. */
const PROVABLE_FOR = '30 days';

type Leaving = LedgerRecord & { index: number; hash: string };

async function keepChains(tx: Database<Tables>, records: Leaving[]): Promise<void> {
  const known = await archivedChains(tx, [...new Set(records.map(({ chain }) => chain))]);
  const chains = new Map(known.map((row) => [row.chain, row]));
  for (const record of records) {
    const { chain, seq, hash } = record;
    const last = chains.get(chain);
    const facets = agentsIn(facetsOf(record, last?.facets ?? [])).map(agentFacetOf);
    chains.set(chain, { chain, seq, hash, facets, first_facets: last?.first_facets ?? facets });
  }
  await sql`
    insert into archived_chains
    select * from json_populate_recordset(null::archived_chains, ${JSON.stringify([...chains.values()])})
    on conflict (chain) do update set seq = excluded.seq, hash = excluded.hash, facets = excluded.facets
  `.execute(tx);
}

async function keepHandovers(tx: Database<Tables>, records: Leaving[]): Promise<void> {
  const rows = records.flatMap((record) => {
    const { index, chain, actor, time, type } = record;
    const data = handoverIn(record);
    return data ? { index, chain, actor, time, type, data: JSON.stringify(data) } : [];
  });
  if (rows.length > 0) await tx.insertInto('archived_handovers').values(rows).execute();
}

async function noteProgress(
  tx: Database<Tables>,
  archive: ArchiveRow,
  records: Leaving[],
): Promise<void> {
  const ids = [archive.lowest_id, archive.highest_id, ...records.map(({ id }) => id)]
    .filter((id) => id !== null)
    .sort();
  const positions = { ...archive.positions };
  for (const { id, source } of records) positions[source.log] = { position: source.position, id };
  await tx
    .updateTable('archives')
    .set({
      removed: archive.removed + records.length,
      lowest_id: ids[0],
      highest_id: ids.at(-1),
      positions: JSON.stringify(positions),
    })
    .where('id', '=', archive.id)
    .execute();
}

/** Removes the oldest records that an archive has, in the commit that keeps what later ones need of them. */
export async function removeRecords(tx: Database<Tables>): Promise<number> {
  const archive = await tx
    .selectFrom('archives')
    .selectAll()
    .whereRef('removed', '<', 'end_index')
    .orderBy('end_index')
    .limit(1)
    .executeTakeFirst();
  if (!archive) return 0;
  const { removed: first } = archive;
  const end = Math.min(archive.end_index, first + RECORDS_AT_ONCE);
  const search = { anyOf: [{ facets: [] }], after: first - 1, before: end };
  const records = (await searchRecords(tx, search, 'asc', RECORDS_AT_ONCE)).map(
    ({ index, bytes }) => ({ ...(JSON.parse(bytes) as LedgerRecord), index, hash: hashOf(bytes) }),
  );
  if (records.length !== end - first) {
    const message = `The ledger does not find all of its records from ${first} to ${end - 1}, so it removes none of them.`;
    throw new HandfastError('evidence_invalid', message);
  }
  await keepChains(tx, records);
  await keepHandovers(tx, records);
  await noteProgress(tx, archive, records);
  await sql`
    with emptied as (
      delete from blocks
      where index >= ${Math.floor(first / BLOCK_SIZE)} and index < ${Math.floor(end / BLOCK_SIZE)}
    )
    delete from records where index >= ${first} and index < ${end}`.execute(tx);
  return records.length;
}

/**
 * Removes the leaves' hashes of old archives, and says whether there may be more. The tiles above
 * them stay, and so does one in which an archive, or a witness's last checkpoint, ends.
 */
export async function removeTiles(tx: Database<Tables>): Promise<boolean> {
  const { numAffectedRows } = await sql`
    delete from tiles where level = 0 and index = any(array(
      select index from tiles
      where level = 0 and index < (
        select max(end_index) / ${TILE_WIDTH} from archives
        where removed = end_index and until < now() - ${PROVABLE_FOR}::interval
      ) and index not in (
        select (size - 1) / ${TILE_WIDTH}
        from (select size from witnesses union select end_index from archives) as kept
      ) order by index limit ${TILES_AT_ONCE}
    ))`.execute(tx);
  return Number(numAffectedRows) === TILES_AT_ONCE;
}
