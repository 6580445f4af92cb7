import { Handles } from '@handfast/bus';
import {
  type AuditItem,
  ListRecords,
  type Page,
  RecordAction,
  type RequestOf,
} from '@handfast/contracts';
import { Follower } from '@handfast/event-log';
import { connectionChainOf, hashOf, type LedgerRecord, RecordKind } from '@handfast/evidence';
import { decodeCursor, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { appendAction, lockTree } from './append.ts';
import { agentFacetOf } from './facets.ts';
import { type Found, type Search, searchRecords } from './search.ts';

/** The command line of 0.1.0 refuses a page that holds a kind which it does not know. */
const LISTED_UNASKED = RecordKind.exclude(['read']).options.map((kind) => `kind:${kind}`);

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
    if (query.kind === undefined) facets.push(LISTED_UNASKED);
    if (connection !== undefined) facets.push([connectionChainOf(connection)]);
    if (agent !== undefined) facets.push(agent.map(agentFacetOf));
    if (among !== undefined) facets.push(among.map(agentFacetOf));
    const search: Search = { anyOf: [{ facets, from, until }], before, task };
    if (query.kind === 'read' && task !== undefined) {
      // A read names many tasks, so it is looked for on the task's chain, from the task's start.
      const [first] = await searchRecords(this.db, { anyOf: [{ facets: [] }], task }, 'asc', 1);
      if (!first) return { items: [], next_cursor: null };
      facets.push([itemOf(first).chain]);
      Object.assign(search, { task: undefined, after: first.index, mentions: task });
    }
    const rows = await searchRecords(this.db, search, 'desc', limit + 1);
    return pageFrom(rows, limit, ({ index }) => index, itemOf);
  }

  @Handles(RecordAction)
  async add(action: RequestOf<typeof RecordAction>): Promise<object> {
    await this.db.transaction().execute(async (tx) => appendAction(tx, await lockTree(tx), action));
    return {};
  }
}
