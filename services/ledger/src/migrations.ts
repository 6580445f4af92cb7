import { APPEND_ONLY_MIGRATION, FOLLOWER_MIGRATION, type Migrations } from '@handfast/event-log';
import type { RecordKind } from '@handfast/evidence';

export interface Tables {
  records: { index: number; chain: string; seq: number; kind: RecordKind; bytes: string };
}

export const migrations: Migrations = {
  '001-follower': FOLLOWER_MIGRATION,
  '002-records': `
    ${APPEND_ONLY_MIGRATION}

    -- The ledger's own log. "bytes" is the record; the other columns only find it.
    create table records (
      index bigint primary key,
      chain text collate "C" not null,
      seq bigint not null,
      kind text not null,
      bytes text not null,
      unique (chain, seq)
    );
    create trigger append_only before update or delete or truncate on records
      for each statement execute function refuse_change();
  `,
};
