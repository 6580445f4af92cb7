import { createHash } from 'node:crypto';
import { HandfastError } from '@handfast/errors';
import type { Database } from '@handfast/event-log';
import {
  type Closing,
  CLOSING_TYPE,
  type ExportScope,
  type Extent,
  witnessedIn,
} from '@handfast/evidence';
import type { Tables } from '../migrations.ts';
import { appendAction, lockTree } from '../records/append.ts';
import { assertUnarchived, startOf } from '../records/archived.ts';
import { findRecord, type Found, queryOf } from '../records/search.ts';
import { loadTree } from '../records/tiles.ts';
import { readCosigned } from '../sealing/cosigned.ts';
import { partiesTo, selectionOf } from './selection.ts';

const COUNTING_PAGE_SIZE = 20_000;

interface Selected {
  scope: ExportScope;
  extent: Extent;
}

/** Adds the record that fixes what an export holds. `sealed` is the size of a recent checkpoint. */
export async function closeExport(
  db: Database<Tables>,
  { scope, extent, sealed, actor }: Selected & { sealed: number; actor: string },
): Promise<{ id: string; records: number }> {
  const anyOf = await selectionOf(db, scope, extent);
  const indices = createHash('sha256');
  let count = 0;
  async function countRecords(reader: Database<Tables>, start: number, end: number): Promise<void> {
    for (let after = start - 1; after < end;) {
      const query = queryOf({ anyOf, after, before: end }, ['index'], 'asc', COUNTING_PAGE_SIZE);
      const { rows } = await query.execute(reader);
      indices.update(rows.map(({ index }) => `${index}\n`).join(''));
      count += rows.length;
      after = rows[COUNTING_PAGE_SIZE - 1]?.index ?? end;
    }
  }

  // Sealing is held up only while the records that came meanwhile are counted.
  await countRecords(db, extent.start ?? 0, sealed);
  const parties = scope.connectionId === null ? undefined : await partiesTo(db, scope.connectionId);
  const cosigned = await readCosigned(db, parties);
  const id = await db.transaction().execute(async (tx) => {
    const size = await lockTree(tx);
    await countRecords(tx, sealed, size);
    const data: Closing = { ...scope, ...extent, count, indexDigest: indices.digest('hex') };
    if (cosigned.length > 0) {
      const tree = await loadTree(
        tx,
        size,
        cosigned.map((one) => one.size - 1),
      );
      data.witnessed = witnessedIn(
        tree,
        cosigned.map(({ checkpoint }) => checkpoint),
      );
    }
    return appendAction(tx, size, { type: CLOSING_TYPE, data, actor });
  });
  return { id, records: count + 1 };
}

export async function closingOf(db: Database<Tables>, id: string): Promise<Found & Selected> {
  const found = await findRecord(db, id);
  if (!found) await assertUnarchived(db, id);
  if (found?.record.type !== CLOSING_TYPE)
    throw new HandfastError('record_not_found', 'No export has that id.');
  const { connectionId, from, until, start, archive } = found.record.data as ExportScope & Extent;
  const { index, bytes } = found;
  return { index, bytes, scope: { connectionId, from, until }, extent: { start, archive } };
}

/** It comes after a read, and shows that nothing which the export needs had been removed by then. */
export async function assertStartsAt(db: Database<Tables>, { start = 0 }: Extent): Promise<void> {
  if ((await startOf(db)) === start) return;
  const message = 'Records have been archived since this export began. Make it again.';
  throw new HandfastError('version_conflict', message);
}
