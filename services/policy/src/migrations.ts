import type { RegistrationStatus } from '@handfast/arpa';
import { FOLLOWER_MIGRATION, LOG_MIGRATION, type Migrations } from '@handfast/event-log';
import { CONNECTIONS_MIGRATION, type ConnectionTables } from './connections/tables.ts';
import { GUARDRAILS_MIGRATION } from './guardrails/guardrails.projection.ts';
import { OBLIGATIONS_MIGRATION } from './obligations/tables.ts';
import { SCOPES_MIGRATION } from './scopes/imports.ts';

export interface Tables extends ConnectionTables {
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
  '003-connections': CONNECTIONS_MIGRATION,
  '004-registrations': `
    -- Derived from the registry's log.
    create table registrations (
      did text collate "C" primary key,
      agent_id text not null,
      status text not null,
      snapshot text
    );
  `,
  '005-guardrails': GUARDRAILS_MIGRATION,
  '006-scopes': SCOPES_MIGRATION,
  '007-obligations': OBLIGATIONS_MIGRATION,
};
