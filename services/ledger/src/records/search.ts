import type { Database } from '@handfast/event-log';
import type { LedgerRecord } from '@handfast/evidence';
import { type RawBuilder, sql } from 'kysely';
import { validate as isUuid } from 'uuid';
import type { Tables } from '../migrations.ts';
import { ACTOR_SQL, actorFacetOf } from './facets.ts';
import { BLOCK_SIZE } from './projections.ts';

/** Met by a record that is in the time range and has a facet from each of the lists. */
export interface Condition {
  facets: string[][];
  from?: string | null;
  until?: string | null;
  actor?: string;
  /** Its index must be less. */
  below?: number;
  /** The record must be on one of these chains, and no older than the time given for it. */
  chains?: Record<string, string>;
}

export interface Search {
  /** A record must meet at least one. */
  anyOf: Condition[];
  /** Both bounds are exclusive. */
  after?: number;
  before?: number;
  task?: string;
  /** Only among the records with these ids. */
  ids?: string[];
  /** Text that the record has. No index helps, so the conditions must be narrow. */
  mentions?: string;
}

export type Found = Pick<Tables['records'], 'index' | 'bytes'>;

/** Of a block, it tests whether any of its records may match. */
function testOf(anyOf: Condition[], of: 'block' | 'record'): RawBuilder<unknown> {
  const isBlock = of === 'block';
  const [earliest, latest] = isBlock ? [sql`earliest`, sql`latest`] : [sql`time`, sql`time`];
  const byActor = (actor: string): RawBuilder<unknown> =>
    isBlock
      ? sql`facets && ${[actorFacetOf(actor)]}::text[]`
      : sql`${sql.raw(ACTOR_SQL)} = ${JSON.stringify(actor)}`;
  const onChains = (chains: Record<string, string>): RawBuilder<unknown> =>
    isBlock
      ? sql`facets && ${Object.keys(chains)}::text[]`
      : sql`time >= (${JSON.stringify(chains)}::jsonb ->> chain)::timestamptz`;
  const tests = anyOf.map(({ facets, from, until, actor, below, chains }) =>
    sql.join(
      [
        sql`true`,
        ...facets.map((list) => sql`facets && ${list}::text[]`),
        ...(from ? [sql`${latest} >= ${from}::timestamptz`] : []),
        ...(until ? [sql`${earliest} < ${until}::timestamptz`] : []),
        ...(actor ? [byActor(actor)] : []),
        ...(below ? [sql`index < ${isBlock ? Math.ceil(below / BLOCK_SIZE) : below}`] : []),
        ...(chains ? [onChains(chains)] : []),
      ],
      sql` and `,
    ),
  );
  return sql`(${sql.join(tests, sql` or `)})`;
}

/** The query for the `columns` of the first matches in `order`. */
export function queryOf(
  { anyOf, after = -1, before = Number.MAX_SAFE_INTEGER, task, ids, mentions }: Search,
  columns: string[],
  order: 'asc' | 'desc',
  limit: number,
): RawBuilder<Found> {
  const [wanted, direction] = [sql.join(columns.map((name) => sql.ref(name))), sql.raw(order)];
  const has = mentions === undefined ? sql`` : sql`and strpos(bytes, ${mentions}) > 0`;
  const matches = sql`${testOf(anyOf, 'record')} ${has}`;
  const keys = [
    ...(task === undefined ? [] : [sql`task = ${isUuid(task) ? task : null}`]),
    ...(ids ? [sql`id = any(${ids}::uuid[])`] : []),
  ];
  if (keys.length > 0) {
    // The offset keeps the planner from walking the whole ledger in order instead.
    return sql`
      select ${wanted} from (
        select * from records where ${sql.join(keys, sql` and `)} offset 0
      ) as keyed
      where ${matches} and index > ${after} and index < ${before}
      order by index ${direction} limit ${limit}`;
  }
  return sql`
    select found.* from (
      select index as number from blocks
      where index between ${Math.floor((after + 1) / BLOCK_SIZE)} and ${Math.floor(before / BLOCK_SIZE)}
        and ${testOf(anyOf, 'block')}
      order by index ${direction}
    ) as block, lateral (
      select ${wanted} from records
      where index > greatest(number * ${BLOCK_SIZE} - 1, ${after})
        and index < least((number + 1) * ${BLOCK_SIZE}, ${before}) and ${matches}
      offset 0
    ) as found
    order by number ${direction}, found.index ${direction} limit ${limit}`;
}

export async function searchRecords(
  db: Database<Tables>,
  search: Search,
  order: 'asc' | 'desc',
  limit: number,
): Promise<Found[]> {
  return (await queryOf(search, ['index', 'bytes'], order, limit).execute(db)).rows;
}

export async function findRecord(
  db: Database<Tables>,
  id: string,
): Promise<(Found & { record: LedgerRecord; facets: string[] }) | undefined> {
  if (!isUuid(id)) return undefined;
  const found = await db
    .selectFrom('records')
    .select(['index', 'bytes', 'facets'])
    .where('id', '=', id)
    .executeTakeFirst();
  return found && { ...found, record: JSON.parse(found.bytes) as LedgerRecord };
}
