import { Handles } from '@handfast/bus';
import {
  type AuditItem,
  ListRecords,
  type Page,
  RecordAction,
  type RequestOf,
} from '@handfast/contracts';
import { Follower } from '@handfast/event-log';
import { connectionChainOf, hashOf, type LedgerRecord } from '@handfast/evidence';
import { decodeCursor, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { appendAction, lockTree } from './append.ts';
import { agentFacetOf } from './facets.ts';
import { type Found, searchRecords } from './search.ts';

function itemOf({ index, bytes }: Found): AuditItem {
  const record = JSON.parse(bytes) as LedgerRecord;
  const { connectionId, decision, reason } = record.data as Partial<AuditItem>;
  return {
    ...record,
    index,
    connectionId: connectionId ?? null,
    decision: record.kind === 'decision' ? decision : undefined,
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
  async list(query: RequestOf<typeof ListRecords>): Promise<Page<AuditItem>> {
    const { connection, agent, among, task, from, until, limit } = query;
    const before = decodeCursor(query.cursor, z.int());
    if (before === undefined) await this.follower.catchUp();

    const facets = (['kind', 'decision', 'reason'] as const).flatMap((name) =>
      query[name] === undefined ? [] : [[`${name}:${query[name]}`]],
    );
    if (connection !== undefined) facets.push([connectionChainOf(connection)]);
    if (agent !== undefined) facets.push(agent.map(agentFacetOf));
    if (among !== undefined) facets.push(among.map(agentFacetOf));
    const search = { anyOf: [{ facets, from, until }], before, task };
    const rows = await searchRecords(this.db, search, 'desc', limit + 1);
    return pageFrom(rows, limit, ({ index }) => index, itemOf);
  }

  @Handles(RecordAction)
  async add(action: RequestOf<typeof RecordAction>): Promise<object> {
    await this.db.transaction().execute(async (tx) => appendAction(tx, await lockTree(tx), action));
    return {};
  }
}
