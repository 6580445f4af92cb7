import { Bus, Handles } from '@handfast/bus';
import {
  type Archive,
  AssertUnarchived,
  CloseArchive,
  CommitArchive,
  GetArchivedPositions,
  GetNeeded,
  ListArchives,
  type Page,
  type PageRequest,
  RemoveRecords,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError, invalidRequest } from '@handfast/errors';
import { removingArchived } from '@handfast/event-log';
import { readCheckpoint, toBase64 } from '@handfast/evidence';
import { decodeCursor, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely, sql } from 'kysely';
import { z } from 'zod';
import { assertStartsAt, closeExport, closingOf } from '../exports/closing.ts';
import type { Tables } from '../migrations.ts';
import { appendAction, lockTree } from '../records/append.ts';
import { type ArchiveRow, assertUnarchived, latestArchive, startOf } from '../records/archived.ts';
import { BLOCK_SIZE } from '../records/projections.ts';
import { loadTree } from '../records/tiles.ts';
import { Sealer } from '../sealing/sealer.ts';
import { type Limit, limitOf } from './limits.ts';
import { removeRecords, removeTiles } from './removal.ts';

/** How far the asker's clock may be ahead. */
const SKEW_MS = 60_000;

function viewOf(row: ArchiveRow): Archive {
  const { id, first_index: start, end_index: end, inputs, file, sha256 } = row;
  const [until, archivedAt] = [row.until.toISOString(), row.archived_at.toISOString()];
  return { id, start, end, until, inputs, file, sha256, archivedAt, left: end - row.removed };
}

/**
 * An archive is closed as an export, committed once its file is safe, and then removed in batches.
 * Only the commit decides anything, and any step may be repeated.
 */
@Controller()
export class ArchivesController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly sealer: Sealer,
    private readonly bus: Bus,
  ) {}

  @Handles(CloseArchive)
  async close({
    before,
    inputs,
    actor,
  }: RequestOf<typeof CloseArchive>): Promise<ReplyOf<typeof CloseArchive>> {
    if (Date.parse(before) > Date.now() + SKEW_MS)
      throw invalidRequest(`${before} is in the future.`);
    const start = await startOf(this.db);
    const { end, reason: stoppedBy, sealed } = await this.limitOf(start, before);
    if (end <= start) return { export: null, stoppedBy };
    const scope = { connectionId: null, from: null, until: await this.untilOf(start, end, before) };
    const extent = { start: start || undefined, archive: { end, inputs } };
    return { export: await closeExport(this.db, { scope, extent, sealed, actor }), stoppedBy };
  }

  @Handles(CommitArchive)
  async commit({ id, actor, root, ...kept }: RequestOf<typeof CommitArchive>): Promise<Archive> {
    const done = await this.find(id);
    if (done && done.sha256 !== kept.sha256) {
      const message = `The file is not the one that was recorded for this archive, ${done.file}.`;
      throw new HandfastError('evidence_invalid', message);
    }
    if (done) return done;

    const { scope, extent } = await closingOf(this.db, id);
    const [{ start = 0, archive }, { until }] = [extent, scope];
    if (!archive || until === null) throw invalidRequest('That export is not an archive.');
    await assertStartsAt(this.db, extent);
    const { end, inputs } = archive;
    const tree = await loadTree(this.db, end);
    if (toBase64(tree.root()) !== root)
      throw new HandfastError('evidence_invalid', "The root is not that of the archive's records.");
    // A hold may have been placed, or a witness added, while the file was being written.
    const limit = await this.limitOf(start, until);
    if (limit.end < end)
      throw new HandfastError('version_conflict', `Nothing was removed. ${limit.reason}`);

    const edge = tree.edge().map((tile) => ({ ...tile, hashes: toBase64(tile.hashes) }));
    const row = await this.db.transaction().execute(async (tx) => {
      const size = await lockTree(tx);
      await assertStartsAt(tx, extent);
      const about = { id, until, inputs, ...kept };
      const data = { ...about, start, end, root };
      await appendAction(tx, size, { type: 'RecordsArchived', data, actor });
      const range = { first_index: start, end_index: end, removed: start };
      return tx
        .insertInto('archives')
        .values({ ...about, ...range, edge: JSON.stringify(edge) })
        .returningAll()
        .executeTakeFirstOrThrow();
    });
    return viewOf(row);
  }

  @Handles(RemoveRecords)
  async remove(): Promise<ReplyOf<typeof RemoveRecords>> {
    // Nothing goes before the record of its going is signed, nor from a ledger that has forked.
    await this.sealer.sign();
    return removingArchived(this.db, async (tx) => {
      const removed = await removeRecords(tx);
      return { removed, kept: 0, next: removed > 0 || (await removeTiles(tx)) ? 0 : null };
    });
  }

  @Handles(GetArchivedPositions)
  async positions(): Promise<ReplyOf<typeof GetArchivedPositions>> {
    await this.sealer.sign();
    const rows = await this.db
      .selectFrom('archives')
      .select('positions')
      .orderBy('end_index')
      .execute();
    return Object.fromEntries(rows.flatMap(({ positions }) => Object.entries(positions)));
  }

  @Handles(ListArchives)
  async list({ cursor, limit }: PageRequest): Promise<Page<Archive>> {
    const rows = await this.db
      .selectFrom('archives')
      .selectAll()
      .where('end_index', '<', decodeCursor(cursor, z.int()) ?? Number.MAX_SAFE_INTEGER)
      .orderBy('end_index', 'desc')
      .limit(limit + 1)
      .execute();
    return pageFrom(rows, limit, ({ end_index: end }) => end, viewOf);
  }

  @Handles(AssertUnarchived)
  async assertUnarchived({ id }: RequestOf<typeof AssertUnarchived>): Promise<object> {
    await assertUnarchived(this.db, id);
    return {};
  }

  private async find(id: string): Promise<Archive | undefined> {
    const row = await this.db
      .selectFrom('archives')
      .selectAll()
      .where(sql`id::text`, '=', id)
      .executeTakeFirst();
    return row && viewOf(row);
  }

  /** Policy is asked after the sealing, so its answer is true of every record that is sealed. */
  private async limitOf(start: number, before: string): Promise<Limit & { sealed: number }> {
    const { size: sealed } = readCheckpoint(await this.sealer.seal());
    const needed = await this.bus.call(GetNeeded, {});
    return { ...(await limitOf(this.db, { start, sealed, before, needed })), sealed };
  }

  /** A time that all of these records are before, and all of earlier archives too. */
  private async untilOf(start: number, end: number, before: string): Promise<string> {
    const { latest } = await this.db
      .selectFrom('blocks')
      .select(({ fn }) => fn.max('latest').as('latest'))
      .where('index', '>=', Math.floor(start / BLOCK_SIZE))
      .where('index', '<', Math.ceil(end / BLOCK_SIZE))
      .executeTakeFirstOrThrow();
    const earlier = (await latestArchive(this.db))?.until.getTime() ?? 0;
    const own = Math.min(latest.getTime() + 1, Date.parse(before));
    return new Date(Math.max(earlier, own)).toISOString();
  }
}
