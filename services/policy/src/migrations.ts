import type { Terms } from '@handfast/arp';
import type { RegistrationStatus } from '@handfast/arpa';
import type { ConnectionStatus } from '@handfast/decision';
import { FOLLOWER_MIGRATION, LOG_MIGRATION, type Migrations } from '@handfast/event-log';
import type { JSONColumnType } from 'kysely';

export interface Tables {
  connections: {
    id: string;
    position: number;
    status: ConnectionStatus;
    subject: string;
    audience: string;
    terms: JSONColumnType<Terms>;
    terms_digest: string;
    countersigner: string | null;
    token_digest: string | null;
    created_at: string;
  };
  registrations: {
    did: string;
    agent_id: string;
    status: RegistrationStatus;
    snapshot: string | null;
  };
}

export const migrations: Migrations = {
  '001-log': LOG_MIGRATION,
  '002-follower': FOLLOWER_MIGRATION,
  '003-connections': `
    create table connections (
      id text collate "C" primary key,
      position bigint not null unique,
      status text not null,
      subject text not null,
      audience text not null,
      terms json not null,
      terms_digest text not null unique,
      countersigner text,
      token_digest text,
      created_at text not null
    );

    -- Derived from the registry's log.
    create table registrations (
      did text collate "C" primary key,
      agent_id text not null,
      status text not null,
      snapshot text
    );
  `,
};
