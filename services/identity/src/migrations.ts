import { LOG_MIGRATION, type Migrations } from '@handfast/event-log';

export interface Tables {
  agents: { name: string; did: string };
  api_keys: { position: number; id: string };
}

export const migrations: Migrations = {
  '001-log': LOG_MIGRATION,
  '002-agents': `create table agents (name text collate "C" primary key, did text not null unique)`,
  '003-api-keys': `create table api_keys (position bigint primary key, id text not null)`,
};
