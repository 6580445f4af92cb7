import type { Labels } from '@handfast/contracts';
import { LOG_MIGRATION, LOG_STARTS_MIGRATION, type Migrations } from '@handfast/event-log';
import type { JSONColumnType } from 'kysely';

export interface Tables {
  agents: { name: string; did: string; owner: string; labels: JSONColumnType<Labels> };
  api_keys: { position: number; id: string };
  api_key_uses: { id: string; used_at: Date };
  sessions: { position: number; id: string; expires_at: Date };
}

export const migrations: Migrations = {
  '001-log': LOG_MIGRATION,
  '002-agents': `
    create table agents (name text collate "C" primary key, did text not null unique, owner text not null);
    create index on agents (owner)`,
  '003-api-keys': `create table api_keys (position bigint primary key, id text not null)`,
  '004-sessions': `
    create table sessions (position bigint primary key, id text not null unique, expires_at timestamptz not null)`,
  // Version 0.1.0 would pass over a runtime's OAuth client and certificates.
  '005-reach': 'select',
  // Not additive: 0.1.0 would take a key that has expired, and serve a private agent's card.
  '024-api-key-uses':
    'create table api_key_uses (id text primary key, used_at timestamptz not null)',
  // Version 0.1.0 can open no secret that is sealed under a data key.
  '026-data-keys': 'select',
  '031-log-starts-additive': LOG_STARTS_MIGRATION,
  '033-agent-labels-additive': `alter table agents add column labels jsonb not null default '{}'`,
};
