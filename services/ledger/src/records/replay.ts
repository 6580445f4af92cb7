import { HandfastError } from '@handfast/errors';
import type { Database, Replay } from '@handfast/event-log';
import {
  fromBase64,
  hashOf,
  type LedgerRecord,
  readCheckpoint,
  TILE_WIDTH,
} from '@handfast/evidence';
import { Rebuilds } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { type ArchiveRow, latestArchive } from './archived.ts';
import { loadTree } from './tiles.ts';
import { BLOCK_SIZE, PROJECTED_TABLES, projectRecords } from './projections.ts';

const PAGE_SIZE = 2_000;

function altered(): HandfastError {
  return new HandfastError(
    'evidence_invalid',
    "The ledger's records are not those that it signed for. `handfast audit verify` on an export names the first that differs.",
  );
}

function entryIn(bytes: string): LedgerRecord {
  try {
    return JSON.parse(bytes) as LedgerRecord;
  } catch {
    throw altered();
  }
}

/** What the archived records gave cannot be made again, so it stays as it is. */
async function keepArchived(tx: Database, schema: string, archive: ArchiveRow): Promise<void> {
  const { end_index: end, until } = archive;
  await sql`
    with old_tiles as (
      insert into tiles select * from ${sql.id(schema, 'tiles')}
      where (index + 1) * ${TILE_WIDTH}::numeric ^ (level + 1) <= ${end}
    ), old_blocks as (
      insert into blocks select * from ${sql.id(schema, 'blocks')}
      where index < ${Math.ceil(end / BLOCK_SIZE)}
      on conflict (index) do update set
        earliest = least(blocks.earliest, excluded.earliest),
        latest = greatest(blocks.latest, excluded.latest),
        facets = array(select distinct unnest(blocks.facets || excluded.facets) order by 1)
    )
    insert into activity select * from ${sql.id(schema, 'activity')} where minute < ${until}
    on conflict (minute, measure) do update set count = greatest(activity.count, excluded.count)
  `.execute(tx);
}

function replayOfRecords(): Replay {
  let size = 0;
  let archive: ArchiveRow | undefined;
  async function begin(tx: Database<Tables>): Promise<void> {
    archive = await latestArchive(tx);
    if (!archive) return;
    const tiles = archive.edge.map((tile) => ({ ...tile, hashes: fromBase64(tile.hashes) }));
    await tx.insertInto('tiles').values(tiles).execute();
    size = archive.end_index;
  }
  async function advance(tx: Database<Tables>): Promise<void> {
    if (size === 0) await begin(tx);
    const { checkpoint } = await tx.selectFrom('sealing').selectAll().executeTakeFirstOrThrow();
    for (let more = true; more;) {
      const rows = await tx
        .selectFrom('records')
        .select(['facets', 'bytes'])
        .where('index', '>=', size)
        .orderBy('index')
        .limit(PAGE_SIZE)
        .execute();
      const records = rows.map(({ facets, bytes }) => ({
        facets,
        entry: entryIn(bytes),
        hash: hashOf(bytes),
      }));
      if (records.length > 0) await projectRecords(tx, size, records);
      size += records.length;
      more = records.length === PAGE_SIZE;
    }
    // A tree made from altered records would hide which of them were altered.
    const signed = checkpoint === null ? undefined : readCheckpoint(checkpoint);
    if (!signed) return;
    if (signed.size > size || !(await loadTree(tx, signed.size)).root().equals(signed.root))
      throw altered();
  }
  return {
    tables: PROJECTED_TABLES,
    lock: 'tree',
    advance,
    carryOver: async (tx, schema) => archive && keepArchived(tx, schema, archive),
  };
}

@Injectable()
export class RecordsReplay {
  constructor(rebuilds: Rebuilds) {
    rebuilds.replays.push(replayOfRecords);
  }
}
