import { createHash } from 'node:crypto';
import { Handles } from '@handfast/bus';
import {
  CloseExport,
  ConfirmExport,
  OpenExport,
  ReadExport,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { type Database, Follower } from '@handfast/event-log';
import {
  type Closing,
  CLOSING_TYPE,
  EXPORT_FORMAT,
  EXPORT_VERSION,
  type ExportHeader,
  type ExportScope,
  type ProvenRecord,
  readCheckpoint,
  toBase64,
  witnessedIn,
} from '@handfast/evidence';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';
import { appendAction, lockTree } from '../records/append.ts';
import { findRecord, type Found, queryOf, searchRecords } from '../records/search.ts';
import { readCosigned } from '../sealing/cosigned.ts';
import { LedgerKeys } from '../sealing/ledger-keys.ts';
import { Sealer } from '../sealing/sealer.ts';
import { loadTree, proveGrowth } from '../records/tiles.ts';
import { erasuresIn, partiesTo, selectionOf } from './selection.ts';

const PAGE_SIZE = 1_000;
const COUNTING_PAGE_SIZE = 20_000;

/** An export is nothing but its closing record: all else follows from that, on any replica. */
@Controller()
export class ExportsController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly follower: Follower,
    private readonly sealer: Sealer,
    private readonly keys: LedgerKeys,
  ) {}

  @Handles(CloseExport)
  async close({
    scope,
    actor,
  }: RequestOf<typeof CloseExport>): Promise<ReplyOf<typeof CloseExport>> {
    const { size: sealed } = readCheckpoint(await this.sealer.seal());
    const anyOf = await selectionOf(this.db, scope);
    const indices = createHash('sha256');
    let count = 0;
    async function countRecords(db: Database<Tables>, start: number, end: number): Promise<void> {
      for (let after = start - 1; after < end;) {
        const query = queryOf({ anyOf, after, before: end }, ['index'], 'asc', COUNTING_PAGE_SIZE);
        const { rows } = await query.execute(db);
        indices.update(rows.map(({ index }) => `${index}\n`).join(''));
        count += rows.length;
        after = rows[COUNTING_PAGE_SIZE - 1]?.index ?? end;
      }
    }

    // Sealing is held up only while the records that came meanwhile are counted.
    await countRecords(this.db, 0, sealed);
    const parties =
      scope.connectionId === null ? undefined : await partiesTo(this.db, scope.connectionId);
    const cosigned = await readCosigned(this.db, parties);
    const id = await this.db.transaction().execute(async (tx) => {
      const size = await lockTree(tx);
      await countRecords(tx, sealed, size);
      const data: Closing = { ...scope, count, indexDigest: indices.digest('hex') };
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

  @Handles(OpenExport)
  async open({ id, since }: RequestOf<typeof OpenExport>): Promise<ExportHeader> {
    const { scope, index } = await this.closingOf(id);
    const size = index + 1;
    const checkpoint = await this.sealer.signAt(size);
    const keyChanges = await this.keys.changes();
    const header = {
      format: EXPORT_FORMAT,
      version: EXPORT_VERSION,
      scope,
      checkpoint,
      ...(keyChanges.length > 0 && { keyChanges }),
    } as const;
    // A ledger that was rolled back has no proof to give. The verifier says so.
    if (since === undefined || since > size) return { ...header, since: null };
    const { oldRoot, proof } = await proveGrowth(this.db, since, size);
    return {
      ...header,
      since: { size: since, root: toBase64(oldRoot), proof: proof.map(toBase64) },
    };
  }

  @Handles(ReadExport)
  async read({ id, after }: RequestOf<typeof ReadExport>): Promise<ProvenRecord[]> {
    const closing = await this.closingOf(id);
    if (after >= closing.index) return [];
    const anyOf = await selectionOf(this.db, closing.scope);
    const search = { anyOf, after, before: closing.index };
    const page = await searchRecords(this.db, search, 'asc', PAGE_SIZE);
    if (page.length < PAGE_SIZE) page.push(closing);

    const indices = page.map(({ index }) => index);
    const tree = await loadTree(this.db, closing.index + 1, indices);
    return page.map(({ index, bytes }, at) => ({
      index,
      bytes,
      proof: tree.inclusionProof(index, indices[at - 1] ?? after).map(toBase64),
    }));
  }

  @Handles(ConfirmExport)
  async confirm({ id }: RequestOf<typeof ConfirmExport>): Promise<object> {
    const { scope, index: after } = await this.closingOf(id);
    await this.follower.catchUp();
    const [later] = await searchRecords(this.db, { anyOf: [erasuresIn(scope)], after }, 'asc', 1);
    if (!later) return {};
    const message = 'Inputs were erased after this export began. Export again.';
    throw new HandfastError('version_conflict', message);
  }

  private async closingOf(id: string): Promise<Found & { scope: ExportScope }> {
    const found = await findRecord(this.db, id);
    if (found?.record.type !== CLOSING_TYPE)
      throw new HandfastError('record_not_found', 'No export has that id.');
    const { connectionId, from, until } = found.record.data as ExportScope;
    return { index: found.index, bytes: found.bytes, scope: { connectionId, from, until } };
  }
}
