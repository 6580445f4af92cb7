import { Handles } from '@handfast/bus';
import {
  type AuditItem,
  ListRecords,
  type Page,
  RecordAction,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { invalidRequest } from '@handfast/errors';
import { Follower } from '@handfast/event-log';
import { connectionChainOf, hashOf, type LedgerRecord, RecordKind } from '@handfast/evidence';
import { canonicalAddress, canonicalRange } from '@handfast/outbound';
import { decodeCursor, encodeCursor, pageFrom } from '@handfast/service';
import { Controller } from '@nestjs/common';
import { Kysely } from 'kysely';
import { z } from 'zod';
import type { Tables } from '../migrations.ts';
import { appendAction, lockTree } from './append.ts';
import { latestArchive, mayBeArchived } from './archived.ts';
import { bearersGivenTo, USES_OF_A_BEARER } from './bearers.ts';
import { Clients, Places } from './clients.ts';
import { agentFacetOf, OBSERVED } from './facets.ts';
import { describeGaps } from './gaps.ts';
import { Outages } from './outages.ts';
import { type Found, type Search, searchRecords } from './search.ts';

/** The command line of 0.1.0 refuses a page that holds a kind which it does not know. */
const LISTED_UNASKED = RecordKind.exclude(['read']).options.map((kind) => `kind:${kind}`);

type Query = RequestOf<typeof ListRecords>;

/** After this long, a search by client hands over what it has, with a cursor. */
const SEARCH_MS = 5_000;

function addressOf(source: string): string {
  const address = canonicalAddress(source.replace(/^\[(.*)\]$/, '$1')) ?? canonicalRange(source);
  if (address) return address;
  throw invalidRequest('The source must be an IP address with no port, or a CIDR range.');
}

function itemOf({ index, bytes }: Found): AuditItem {
  const record = JSON.parse(bytes) as LedgerRecord;
  const { connectionId, decision, reason, observed } = record.data as Partial<AuditItem>;
  return {
    ...record,
    index,
    connectionId: connectionId ?? null,
    decision: record.kind === 'decision' ? decision : undefined,
    reason: reason ?? undefined,
    observed: record.kind === 'decision' ? observed : undefined,
    hash: hashOf(bytes),
  };
}

@Controller()
export class RecordsController {
  constructor(
    private readonly db: Kysely<Tables>,
    private readonly follower: Follower,
    private readonly clients: Clients,
  ) {}

  @Handles(ListRecords)
  async list(query: Query): Promise<ReplyOf<typeof ListRecords>> {
    const outages = new Outages(this.follower, query.despite);
    if (query.cursor === undefined) await outages.catchUp();
    const page: ReplyOf<typeof ListRecords> = await this.pageOf(query, outages);
    const gaps = await outages.gaps();
    if (gaps) page.incomplete = { ...gaps, message: describeGaps(gaps, query) };
    const archive = page.next_cursor === null ? await latestArchive(this.db) : undefined;
    const until = archive?.until.toISOString() ?? '';
    return archive && (query.from ?? '') < until
      ? { ...page, archived: { until, file: archive.file } }
      : page;
  }

  private async pageOf(query: Query, outages: Outages): Promise<Page<AuditItem>> {
    const search = await this.searchOf(query);
    if (!search) return { items: [], next_cursor: null };
    const isByClient = (query.source ?? query.user) !== undefined;
    const page = await (isByClient
      ? this.byClient(search, query, outages)
      : this.inOrder(search, query));
    await this.clients.addTo(page.items, outages);
    return page;
  }

  @Handles(RecordAction)
  async add(action: RequestOf<typeof RecordAction>): Promise<object> {
    await this.db.transaction().execute(async (tx) => appendAction(tx, await lockTree(tx), action));
    return {};
  }

  private async searchOf(query: Query): Promise<Search | undefined> {
    const { connection, agent, among, task, from, until, by: actor, source, user } = query;
    const facets = (['kind', 'decision', 'reason'] as const).flatMap((name) =>
      query[name] === undefined ? [] : [[`${name}:${query[name]}`]],
    );
    if ((query.kind ?? actor ?? source ?? user) === undefined) facets.push(LISTED_UNASKED);
    if (query.observed) facets.push([OBSERVED]);
    if (connection !== undefined) facets.push([connectionChainOf(connection)]);
    if (agent !== undefined) facets.push(agent.map(agentFacetOf));
    if (among !== undefined) facets.push(among.map(agentFacetOf));
    const search: Search = { anyOf: [{ facets, from, until, actor }], task };
    if (query.kind === 'read' && task !== undefined) {
      // A read names many tasks, so it is looked for on the task's chain, from the task's start.
      const [first] = await searchRecords(this.db, { anyOf: [{ facets: [] }], task }, 'asc', 1);
      const isOld = await mayBeArchived(this.db, task);
      if (!first && !isOld) return undefined;
      if (first) facets.push([itemOf(first).chain]);
      Object.assign(search, { task: undefined, after: isOld ? -1 : first?.index, mentions: task });
    }
    if (query.withBearers) {
      if (actor === undefined) throw invalidRequest('Name the actor whose bearers to follow.');
      const chains = await bearersGivenTo(this.db, actor);
      search.anyOf.push({ facets: [...facets, USES_OF_A_BEARER], from, until, chains });
    }
    return search;
  }

  private async inOrder(search: Search, { cursor, limit }: Query): Promise<Page<AuditItem>> {
    const before = decodeCursor(cursor, z.int());
    const rows = await searchRecords(this.db, { ...search, before }, 'desc', limit + 1);
    return pageFrom(rows, limit, ({ index }) => index, itemOf);
  }

  private async byClient(search: Search, query: Query, outages: Outages): Promise<Page<AuditItem>> {
    const { source, user, from, until, limit } = query;
    const like = { address: source && addressOf(source), user };
    const items: AuditItem[] = [];
    let places = decodeCursor(query.cursor, Places);
    const deadline = performance.now() + SEARCH_MS;
    do {
      const step = await this.clients.find(
        { like, from, until, limit: limit - items.length },
        outages,
        places,
      );
      const rows = await searchRecords(this.db, { ...search, ids: step.ids }, 'desc', limit);
      items.push(...rows.map(itemOf));
      places = step.places;
      if (places.every((place) => typeof place !== 'number')) return { items, next_cursor: null };
    } while (items.length < limit && performance.now() < deadline);
    return { items, next_cursor: encodeCursor(places) };
  }
}
