import type { Publication, RegistrationStatus } from '@handfast/arpa';
import { FOLLOWER_MIGRATION, LOG_MIGRATION, type Migrations } from '@handfast/event-log';
import type { JSONColumnType } from 'kysely';

export interface Tables {
  agents: { agent_id: string; did: string; name: string; status: RegistrationStatus };
  publications: {
    agent_id: string;
    publication_id: string;
    publication: JSONColumnType<Publication>;
  };
  snapshots: { digest: string; bytes: Buffer };
}

export const migrations: Migrations = {
  '001-log': LOG_MIGRATION,
  '002-follower': FOLLOWER_MIGRATION,
  '003-agents': `
    create table agents (
      agent_id text collate "C" primary key,
      did text not null,
      name text not null unique,
      status text not null
    );
    create unique index agents_did on agents (did);

    -- Each agent's current publication.
    create table publications (
      agent_id text collate "C" primary key references agents,
      publication_id text collate "C" not null,
      publication jsonb not null
    );

    -- Not a projection: every card ever published, byte for byte, by its SHA-256.
    create table snapshots (digest text primary key, bytes bytea not null);
    create trigger append_only before update or delete or truncate on snapshots
      for each statement execute function refuse_change();
  `,
};
