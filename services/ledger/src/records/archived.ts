// What the ledger keeps of the records that have gone to archives.
import type { LogMark } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';
import { archivableMigration, type Database } from '@handfast/event-log';
import type { ChainLink, LedgerRecord, TileId } from '@handfast/evidence';
import { type ColumnType, type Generated, type JSONColumnType, type Selectable, sql } from 'kysely';
import { validate as isUuid } from 'uuid';

export interface ArchiveTables {
  archives: {
    id: string;
    first_index: number;
    end_index: number;
    until: ColumnType<Date, string, never>;
    inputs: boolean;
    file: string;
    sha256: string;
    archived_at: Generated<Date>;
    /** The tiles at the right edge of the tree of `end_index` leaves, from which it can grow again. */
    edge: JSONColumnType<(TileId & { hashes: string })[]>;
    /** The records before this index are gone. What follows is of those. */
    removed: number;
    lowest_id: string | null;
    highest_id: string | null;
    positions: ColumnType<Record<string, LogMark>, never, string>;
  };
  archived_chains: ChainLink & {
    chain: string;
    /** The agents' facets of its last record, and of its first. */
    facets: string[];
    first_facets: string[];
  };
  archived_handovers: {
    index: number;
    chain: string;
    actor: string | null;
    time: string;
    type: string;
    data: JSONColumnType<LedgerRecord['data']>;
  };
}

export type ArchiveRow = Selectable<ArchiveTables['archives']>;

export const ARCHIVES_MIGRATION = `
  create table archives (
    id uuid not null unique,
    first_index bigint not null unique,
    end_index bigint primary key check (end_index > first_index),
    until timestamptz not null,
    inputs boolean not null,
    file text not null,
    sha256 text not null,
    archived_at timestamptz not null default now(),
    edge jsonb not null,
    removed bigint not null,
    lowest_id text collate "C",
    highest_id text collate "C",
    positions jsonb not null default '{}'
  );
  create trigger append_only
    before update of id, first_index, end_index, until, inputs, file, sha256, archived_at, edge
      or delete or truncate on archives
    for each statement execute function refuse_change();

  -- Where each chain had got to.
  create table archived_chains (
    chain text collate "C" primary key,
    seq bigint not null,
    hash text not null,
    facets text[] not null,
    first_facets text[] not null
  );

  -- Who was given which bearers, since those may still be in use.
  create table archived_handovers (
    index bigint primary key,
    chain text collate "C" not null,
    actor text,
    time text not null,
    type text not null,
    data jsonb not null
  );

  ${archivableMigration(
    'records',
    'select from gone where index >= (select coalesce(max(end_index), 0) from archives)',
  )}
`;

export function latestArchive(db: Database): Promise<ArchiveRow | undefined> {
  const archives = (db as Database<ArchiveTables>).selectFrom('archives');
  return archives.selectAll().orderBy('end_index', 'desc').limit(1).executeTakeFirst();
}

/** The index at which the ledger now begins. Earlier records may be there still, but only to be removed. */
export async function startOf(db: Database): Promise<number> {
  const { rows } = await sql<{ start: number | null }>`
    select max(end_index) as start from archives`.execute(db);
  return rows[0]?.start ?? 0;
}

export async function archivedChains(
  db: Database,
  chains: string[],
): Promise<ArchiveTables['archived_chains'][]> {
  if (chains.length === 0) return [];
  const { rows } = await sql<ArchiveTables['archived_chains']>`
    select * from archived_chains where chain = any(${chains})`.execute(db);
  return rows;
}

async function filesWhere(db: Database, condition: unknown): Promise<string[]> {
  const { rows } = await sql<{ file: string }>`
    select file from archives where ${condition} order by end_index`.execute(db);
  return rows.map(({ file }) => file);
}

/**
 * For an id that was not found. Ids begin with their time, so an archive need keep only its lowest
 * and highest. A caller is not told what the operator's files are named.
 */
export async function assertUnarchived(
  db: Database,
  id: string,
  { isNamed = true } = {},
): Promise<void> {
  if (!isUuid(id)) return;
  const files = await filesWhere(db, sql`${id.toLowerCase()} between lowest_id and highest_id`);
  if (files.length === 0) return;
  const message = 'The records from the time of that id have been archived';
  if (!isNamed)
    throw new HandfastError('record_archived', `${message}. Ask the gateway's operator.`);
  const file = files.join(' or ');
  throw new HandfastError('record_archived', `${message}, in ${file}.`, { fields: { file } });
}

/** Whether something with this id may have had records that are gone. */
export async function mayBeArchived(db: Database, id: string): Promise<boolean> {
  return isUuid(id) && (await filesWhere(db, sql`${id.toLowerCase()} <= highest_id`)).length > 0;
}

/** For a tree of an earlier size whose tiles were not found. */
export async function assertProvable(db: Database, size: number): Promise<void> {
  const [file] = await filesWhere(db, sql`first_index < ${size} and ${size} <= end_index`);
  if (file === undefined) return;
  throw new HandfastError(
    'record_archived',
    `The ledger no longer has a proof from ${size} records. Only an archive shows that it extends them.`,
  );
}
