import { HandfastError } from '@handfast/errors';
import type { Database, Replay } from '@handfast/event-log';
import { hashOf, type LedgerRecord, readCheckpoint } from '@handfast/evidence';
import { Rebuilds } from '@handfast/service';
import { Injectable } from '@nestjs/common';
import type { Tables } from '../migrations.ts';
import { loadTree } from './tiles.ts';
import { PROJECTED_TABLES, projectRecords } from './projections.ts';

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

function replayOfRecords(): Replay {
  let size = 0;
  async function advance(tx: Database<Tables>): Promise<void> {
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
  return { tables: PROJECTED_TABLES, lock: 'tree', advance };
}

@Injectable()
export class RecordsReplay {
  constructor(rebuilds: Rebuilds) {
    rebuilds.replays.push(replayOfRecords);
  }
}
