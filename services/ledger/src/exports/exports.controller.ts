import { Handles } from '@handfast/bus';
import {
  CloseExport,
  ConfirmExport,
  OpenExport,
  ReadExport,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError, hasCode } from '@handfast/errors';
import { Follower } from '@handfast/event-log';
import {
  EXPORT_FORMAT,
  type ExportHeader,
  exportVersionOf,
  type ProvenRecord,
  readCheckpoint,
  toBase64,
} from '@handfast/evidence';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import type { Tables } from '../migrations.ts';
import { startOf } from '../records/archived.ts';
import { searchRecords } from '../records/search.ts';
import { LedgerKeys } from '../sealing/ledger-keys.ts';
import { Sealer } from '../sealing/sealer.ts';
import { loadTree, proveGrowth } from '../records/tiles.ts';
import { assertStartsAt, closeExport, closingOf } from './closing.ts';
import { erasuresIn, selectionOf } from './selection.ts';

const PAGE_SIZE = 1_000;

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
    const start = await startOf(this.db);
    return closeExport(this.db, { scope, extent: { start: start || undefined }, sealed, actor });
  }

  @Handles(OpenExport)
  async open({ id, since }: RequestOf<typeof OpenExport>): Promise<ExportHeader> {
    const { scope, extent, index } = await closingOf(this.db, id);
    await assertStartsAt(this.db, extent);
    const size = index + 1;
    const checkpoint = await this.sealer.signAt(size);
    const keyChanges = await this.keys.changes();
    const header = {
      format: EXPORT_FORMAT,
      version: exportVersionOf(extent),
      scope,
      ...extent,
      checkpoint,
      ...(keyChanges.length > 0 && { keyChanges }),
    } as const;
    // A ledger that was rolled back has no proof to give. The verifier says so.
    if (since === undefined || since > size) return { ...header, since: null };
    const growth = await proveGrowth(this.db, since, size).catch((error: unknown) => {
      if (!hasCode(error, 'record_archived')) throw error;
    });
    // Nor has one whose tiles have gone. The verifier then asks for the archives.
    if (!growth) return { ...header, since: null };
    const { oldRoot, proof } = growth;
    return {
      ...header,
      since: { size: since, root: toBase64(oldRoot), proof: proof.map(toBase64) },
    };
  }

  @Handles(ReadExport)
  async read({ id, after }: RequestOf<typeof ReadExport>): Promise<ProvenRecord[]> {
    const closing = await closingOf(this.db, id);
    if (after >= closing.index) return [];
    const anyOf = await selectionOf(this.db, closing.scope, closing.extent);
    const search = {
      anyOf,
      after: Math.max(after, (closing.extent.start ?? 0) - 1),
      before: closing.index,
    };
    const page = await searchRecords(this.db, search, 'asc', PAGE_SIZE);
    if (page.length < PAGE_SIZE) page.push(closing);

    const indices = page.map(({ index }) => index);
    const tree = await loadTree(this.db, closing.index + 1, indices);
    await assertStartsAt(this.db, closing.extent);
    return page.map(({ index, bytes }, at) => ({
      index,
      bytes,
      proof: tree.inclusionProof(index, indices[at - 1] ?? after).map(toBase64),
    }));
  }

  @Handles(ConfirmExport)
  async confirm({ id }: RequestOf<typeof ConfirmExport>): Promise<object> {
    const { scope, extent, index: after } = await closingOf(this.db, id);
    await assertStartsAt(this.db, extent);
    await this.follower.catchUp();
    const [later] = await searchRecords(this.db, { anyOf: [erasuresIn(scope)], after }, 'asc', 1);
    if (!later) return {};
    const message = 'Inputs were erased after this export began. Export again.';
    throw new HandfastError('version_conflict', message);
  }
}
