import type { Database } from '@handfast/event-log';
import { sql } from 'kysely';
import { actorFacetOf } from './facets.ts';
import { measuresOf } from './measures.ts';
import type { Tables } from '../migrations.ts';
import { growTree } from './tiles.ts';
import type { Entry } from './entry.ts';

/** A search reads one row for each block, and then only the blocks that may hold a match. */
export const BLOCK_SIZE = 256;

export interface Sequenced {
  entry: Entry;
  hash: string;
  facets: string[];
}

export const PROJECTED_TABLES = ['tiles', 'blocks', 'activity'];

/** Takes in the records from index `size` on. However many they are, few rows are written. */
export async function projectRecords(
  tx: Database<Tables>,
  size: number,
  records: Sequenced[],
): Promise<void> {
  await growTree(
    tx,
    size,
    records.map(({ hash }) => Buffer.from(hash, 'hex')),
  );
  await describeBlocks(tx, size, records);
  await countActivity(tx, records);
}

async function describeBlocks(tx: Database, size: number, records: Sequenced[]): Promise<void> {
  const blocks = new Map<number, { earliest: string; latest: string; facets: Set<string> }>();
  records.forEach(({ entry: { time, actor }, facets }, offset) => {
    const index = Math.floor((size + offset) / BLOCK_SIZE);
    const block = blocks.get(index) ?? { earliest: time, latest: time, facets: new Set() };
    blocks.set(index, block);
    if (time < block.earliest) block.earliest = time;
    if (time > block.latest) block.latest = time;
    for (const facet of facets) block.facets.add(facet);
    if (actor !== null) block.facets.add(actorFacetOf(actor));
  });
  const rows = [...blocks].map(([index, block]) => ({
    ...block,
    index,
    facets: [...block.facets],
  }));
  await sql`
    insert into blocks
    select index, earliest, latest, array(select unnest(facets) order by 1)
    from json_populate_recordset(null::blocks, ${JSON.stringify(rows)})
    on conflict (index) do update set
      earliest = least(blocks.earliest, excluded.earliest),
      latest = greatest(blocks.latest, excluded.latest),
      facets = array(select distinct unnest(blocks.facets || excluded.facets) order by 1)
  `.execute(tx);
}

async function countActivity(tx: Database, records: Sequenced[]): Promise<void> {
  const rows = new Map<string, { minute: string; measure: string; count: number }>();
  for (const { entry } of records) {
    const minute = `${entry.time.slice(0, 'YYYY-MM-DDThh:mm'.length)}Z`;
    for (const [measure, count] of measuresOf(entry)) {
      const row = rows.get(minute + measure) ?? { minute, measure, count: 0 };
      rows.set(minute + measure, row);
      row.count += count;
    }
  }
  if (rows.size === 0) return;
  await sql`
    insert into activity
    select * from json_populate_recordset(null::activity, ${JSON.stringify([...rows.values()])})
    on conflict (minute, measure) do update set count = activity.count + excluded.count
  `.execute(tx);
}
