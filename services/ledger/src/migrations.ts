import { APPEND_ONLY_MIGRATION, FOLLOWER_MIGRATION, type Migrations } from '@handfast/event-log';
import type { Tile } from '@handfast/evidence';
import type { JSONColumnType } from 'kysely';
import { ARCHIVES_MIGRATION, type ArchiveTables } from './records/archived.ts';
import { ACTOR_SQL } from './records/facets.ts';
import { WITNESSING_MIGRATION, type WitnessingTables } from './witnessing/tables.ts';

export interface Tables extends ArchiveTables, WitnessingTables {
  records: {
    index: number;
    id: string;
    time: Date;
    chain: string;
    seq: number;
    task: string | null;
    facets: string[];
    bytes: string;
  };
  tree: { size: number };
  tiles: Tile;
  sealing: {
    origin: string | null;
    retired_origins: string[];
    /** The declarations of each new key, oldest first. */
    key_changes: string[];
    known_checkpoint: string | null;
    checkpoint: string | null;
    size: number;
    positions: JSONColumnType<Record<string, number>>;
    sealed_at: Date | null;
  };
  blocks: { index: number; earliest: Date; latest: Date; facets: string[] };
  activity: { minute: Date; measure: string; count: number };
}

export const migrations: Migrations = {
  '001-follower': FOLLOWER_MIGRATION,
  '002-records': `
    ${APPEND_ONLY_MIGRATION}

    -- The ledger's own log. "bytes" is the record; the other columns only find it.
    create table records (
      index bigint primary key,
      id uuid not null,
      time timestamptz not null,
      chain text collate "C" not null,
      seq bigint not null,
      task uuid,
      facets text[] collate "C" not null,
      bytes text not null,
      unique (chain, seq)
    );
    create index on records (id);
    create index on records (task) where task is not null;
    create trigger append_only before update or delete or truncate on records
      for each statement execute function refuse_change();

    -- Whoever adds records holds this row.
    create table tree (size bigint not null, single boolean primary key default true check (single));
    insert into tree values (0);

    -- The latest checkpoint, and what the next one must extend.
    create table sealing (
      origin text,
      retired_origins text[] not null default '{}',
      known_checkpoint text,
      checkpoint text,
      size bigint not null default 0,
      positions jsonb not null default '{}',
      sealed_at timestamptz,
      single boolean primary key default true check (single)
    );
    insert into sealing default values;

    -- Projections of the records: the Merkle tree, what each run of records holds, and counts.
    create table tiles (level integer, index bigint, hashes bytea not null, primary key (level, index));
    alter table tiles alter hashes set storage external;
    create table blocks (
      index bigint primary key,
      earliest timestamptz not null,
      latest timestamptz not null,
      facets text[] collate "C" not null
    );
    create table activity (
      minute timestamptz,
      measure text collate "C",
      count bigint not null,
      primary key (minute, measure)
    );
  `,
  // Version 0.1.0 would pass over reads for good, so it must not run beside this one.
  '003-reads': 'select',
  '025-actors': `
    update blocks set facets = array(select distinct unnest(facets || found.actors) order by 1)
    from (
      select index / 256 as index, array_agg(distinct 'actor:' || actor) as actors
      from (select index, ${ACTOR_SQL} as actor from records) as named
      where actor <> 'null' group by 1
    ) as found
    where blocks.index = found.index;
  `,
  '026-key-changes': `alter table sealing add key_changes text[] not null default '{}'`,
  '027-witnessing': WITNESSING_MIGRATION,
  // Not additive: earlier versions would begin an archived chain anew.
  '031-archive': ARCHIVES_MIGRATION,
};
