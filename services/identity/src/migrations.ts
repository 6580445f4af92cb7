import { LOG_MIGRATION, type Migrations } from '@handfast/event-log';

export interface Tables {
  agents: { name: string; did: string };
}

export const migrations: Migrations = {
  '001-log': LOG_MIGRATION,
  '002-agents': `create table agents (name text collate "C" primary key, did text not null unique)`,
};
