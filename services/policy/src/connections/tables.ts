import type { ScopeSelection, Terms } from '@handfast/arp';
import type { ConnectionKind, InboxItem } from '@handfast/contracts';
import type { Generated, JSONColumnType } from 'kysely';
import type { Progress } from './progress.ts';

export interface ConnectionTables {
  connections: Progress & {
    id: string;
    position: number;
    kind: ConnectionKind;
    subject: string;
    audience: string;
    partner: string | null;
    terms: JSONColumnType<Terms>;
    scopes: JSONColumnType<ScopeSelection[]>;
    terms_digest: string;
    token_digest: string | null;
    created_at: string;
    expires_at: Date;
    revoked_at: string | null;
    agreement: string | null;
    agreement_version: number | null;
    stops_pair: Generated<boolean>;
    lifetime: number | null;
    renews_at: Date | null;
    former_owners: string[] | null;
  };
  notice_attempts: { connection_id: string; problem: string | null };
  pairing_inbox: Pick<InboxItem, 'id' | 'kind' | 'agent' | 'scopes' | 'note' | 'invitation'> & {
    position: Generated<number>;
    status: Generated<InboxItem['status']>;
    sender: string;
    connection_id: string | null;
    replaces: string | null;
    received_at: Generated<Date>;
    expires_at: Date;
  };
}

export const CONNECTIONS_MIGRATION = `
  create table connections (
    id text collate "C" primary key,
    position bigint not null unique,
    kind text not null,
    status text not null,
    holds text[] not null,
    subject text not null,
    audience text not null,
    partner text,
    terms json not null,
    scopes json not null,
    terms_digest text not null unique,
    countersigner text,
    token_digest text,
    sequence integer not null,
    acknowledged integer not null,
    reason text,
    created_at text not null,
    expires_at timestamptz not null,
    revoked_at text
  );
  create index on connections (subject);
  create index on connections (audience, subject);
  create index on connections (partner) where kind = 'remote' and status <> 'revoked';
  create index on connections (expires_at) where kind = 'remote' and sequence > acknowledged;

  -- Transient: when to try a partner's host next.
  create table notice_attempts (
    connection_id text collate "C" primary key,
    sequence integer not null,
    attempts integer not null,
    due_at timestamptz not null,
    problem text
  );
  create table revocation_polls (partner text primary key, due_at timestamptz not null);

  -- Transient: what strangers have sent. It is capped, it expires, and none of it is in the log.
  create table pairing_inbox (
    id text collate "C" primary key,
    position bigint generated always as identity unique,
    kind text not null,
    status text not null default 'waiting',
    agent text not null,
    sender text not null,
    scopes text[] not null,
    note text not null,
    invitation text,
    connection_id text unique,
    received_at timestamptz not null default now(),
    expires_at timestamptz not null
  );
  create index on pairing_inbox (agent, kind);
  create index on pairing_inbox (expires_at);
`;

export const LINES_MIGRATION = `
  alter table connections
    add line text collate "C",
    add renewal jsonb,
    add pending text collate "C",
    add successor text collate "C",
    add overlap text,
    add retired text,
    add lifetime bigint,
    add renews_at timestamptz;
  create index on connections (line, position) where line is not null;
  create index on connections (renews_at) where renews_at is not null;
  create index on connections (pending) where pending is not null;

  -- Transient: when to try a renewal next.
  create table renewal_attempts (
    connection_id text collate "C" primary key,
    attempts integer not null,
    due_at timestamptz not null
  );
`;

export const PARTNER_KEYS_MIGRATION = 'alter table connections add rekeyed jsonb';

export const FORMER_OWNERS_MIGRATION = 'alter table connections add former_owners text[]';

export const INBOX_RENEWALS_MIGRATION = 'alter table pairing_inbox add replaces text collate "C"';
