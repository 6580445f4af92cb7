import { overLimit } from '@handfast/errors';
import type { Database } from '@handfast/event-log';
import type { Alarm, Conflict } from '@handfast/evidence';
import { type ColumnType, type Generated, type Selectable, sql } from 'kysely';

/** Of witnesses, and of logs. */
const MAX_ROWS = 500;

interface Owed {
  attempts: Generated<number>;
  due_at: Generated<Date>;
}

interface Counterpart extends Owed {
  /** The prefix of its paths. */
  url: string;
  key: string;
  source: 'partner' | 'operator';
  /** The row stays, so that pairing does not bring it back, and what was cosigned still binds us. */
  is_removed: Generated<boolean>;
  /** The last that was cosigned, with the log's signature and the cosignature. */
  checkpoint: string | null;
  size: Generated<number>;
  cosigned_at: Date | null;
  problem: string | null;
}

export interface WitnessingTables {
  partners: Owed & { host: string; did: string; gateway: string | null };
  witnesses: Counterpart & { name: string };
  watched_logs: Counterpart & {
    origin: string;
    origin_hash: string;
    previous_key: string | null;
    key_changes: Generated<string[]>;
    new_origin: string | null;
    heard_at: Date | null;
    has_submitted: Generated<boolean>;
    /** When asking first showed more than the log had submitted. */
    unsubmitted_since: Date | null;
    prompted_at: Generated<Date>;
    alarm: Alarm | null;
    evidence: ColumnType<Conflict | null, never, string>;
    owes_alarm: Generated<boolean>;
  };
}

export type PartnerRow = Selectable<WitnessingTables['partners']>;
export type WitnessRow = Selectable<WitnessingTables['witnesses']>;
export type LogRow = Selectable<WitnessingTables['watched_logs']>;

const OWED = 'attempts integer not null default 0, due_at timestamptz not null default now()';
const COUNTERPART = `
  url text not null,
  key text not null,
  source text not null,
  is_removed boolean not null default false,
  checkpoint text,
  size bigint not null default 0,
  cosigned_at timestamptz,
  problem text,
  ${OWED}`;

export const WITNESSING_MIGRATION = `
  -- The hosts of partners' DIDs. "gateway" is the URL of the Handfast behind one, once it is known.
  create table partners (host text collate "C" primary key, did text not null, gateway text, ${OWED});

  -- Who cosigns this ledger.
  create table witnesses (name text collate "C" primary key, ${COUNTERPART});

  -- Whose logs this gateway cosigns.
  create table watched_logs (
    origin text collate "C" primary key,
    origin_hash text collate "C" not null unique,
    previous_key text,
    key_changes text[] not null default '{}',
    new_origin text,
    heard_at timestamptz,
    has_submitted boolean not null default false,
    unsubmitted_since timestamptz,
    prompted_at timestamptz not null default 'epoch',
    alarm text,
    evidence json,
    owes_alarm boolean not null default false,
    ${COUNTERPART}
  );
`;

/** Comes after an insert, in its transaction. */
export async function assertWithinLimit(
  tx: Database,
  table: 'witnesses' | 'watched_logs',
): Promise<void> {
  const { rows } = await sql`select from ${sql.id(table)} where not is_removed`.execute(tx);
  if (rows.length <= MAX_ROWS) return;
  const message = `A gateway has at most ${MAX_ROWS} ${table.replace('_', ' ')}. Remove one first.`;
  throw overLimit(message, { limit: MAX_ROWS });
}
