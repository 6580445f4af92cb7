import { Handles } from '@handfast/bus';
import { type AuditItem, ListRecords, type Page, type RequestOf } from '@handfast/contracts';
import { Follower } from '@handfast/event-log';
import { hashOf, type LedgerRecord } from '@handfast/evidence';
import { decodeCursor, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { connectionChainOf } from './entry.ts';

function itemOf({ bytes }: { bytes: string }): AuditItem {
  const record = JSON.parse(bytes) as LedgerRecord;
  const { connectionId, decision, reason } = record.data as Partial<AuditItem>;
  return {
    ...record,
    connectionId: connectionId ?? null,
    decision,
    reason: reason ?? undefined,
    hash: hashOf(bytes),
  };
}

@Controller()
export class RecordsController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly follower: Follower,
  ) {}

  @Handles(ListRecords)
  async list({
    connection,
    kind,
    cursor,
    limit,
  }: RequestOf<typeof ListRecords>): Promise<Page<AuditItem>> {
    const before = decodeCursor(cursor, z.int());
    if (before === undefined) await this.follower.catchUp();

    // Within a chain `seq` has the order of `index`, and an index of its own.
    const order = connection === undefined ? 'index' : 'seq';
    let query = this.db.selectFrom('records').select(['index', 'seq', 'bytes']);
    if (connection !== undefined) query = query.where('chain', '=', connectionChainOf(connection));
    if (kind !== undefined) query = query.where('kind', '=', kind);
    if (before !== undefined) query = query.where(order, '<', before);
    const rows = await query
      .orderBy(order, 'desc')
      .limit(limit + 1)
      .execute();
    return pageFrom(rows, limit, (row) => row[order], itemOf);
  }
}
