import { FOLLOWER_MIGRATION, LOG_MIGRATION, type Migrations } from '@handfast/event-log';
import { AGREEMENTS_MIGRATION, type AgreementTables } from './agreements/tables.ts';
import { ALERTS_MIGRATION } from './alerts/alerts.ts';
import { ARCHIVE_MIGRATION } from './archive/tables.ts';
import { EXPIRING_KEYS_MIGRATION } from './authority/expiring-keys.ts';
import { MEMBERS_MIGRATION } from './authority/members.ts';
import { AUTHORITY_MIGRATION, type AuthorityTables } from './authority/tables.ts';
import { CHANNELS_MIGRATION } from './channels/tables.ts';
import { FREEZES_MIGRATION } from './connections/freezes.ts';
import {
  CONNECTIONS_MIGRATION,
  type ConnectionTables,
  FORMER_OWNERS_MIGRATION,
  INBOX_RENEWALS_MIGRATION,
  LINES_MIGRATION,
  PARTNER_KEYS_MIGRATION,
} from './connections/tables.ts';
import { POSSESSION_MIGRATION } from './credentials/tables.ts';
import { EXPIRING_MESSAGES_MIGRATION } from './evidence/expiring-messages.ts';
import { EXPORTS_MIGRATION } from './evidence/exports-under-way.ts';
import { LEGAL_HOLDS_MIGRATION } from './evidence/legal-holds.ts';
import {
  GUARDRAILS_MIGRATION,
  OBSERVED_GUARDRAILS_MIGRATION,
} from './guardrails/guardrails.projection.ts';
import { ISSUERS_MIGRATION } from './issuers/issuers.projection.ts';
import { OBLIGATIONS_MIGRATION } from './obligations/tables.ts';
import { OBSERVING_MIGRATION, type ObservingTables } from './observing/tables.ts';
import { SCOPES_MIGRATION } from './scopes/imports.ts';

export interface Tables
  extends AgreementTables, AuthorityTables, ConnectionTables, ObservingTables {}

export const migrations: Migrations = {
  '001-log': LOG_MIGRATION,
  '002-follower': FOLLOWER_MIGRATION,
  '003-connections': CONNECTIONS_MIGRATION,
  '004-authority': AUTHORITY_MIGRATION,
  '005-guardrails': GUARDRAILS_MIGRATION,
  '006-scopes': SCOPES_MIGRATION,
  '007-obligations': OBLIGATIONS_MIGRATION,
  '008-possession': POSSESSION_MIGRATION,
  '009-legal-holds': LEGAL_HOLDS_MIGRATION,
  // Not additive: 0.1.0 would keep messages past `delete_after`, and misread those that are erased.
  '010-retention': EXPIRING_MESSAGES_MIGRATION + EXPORTS_MIGRATION,
  // Not additive: 0.1.0 would go on admitting a bearer that has been rotated.
  '021-lines': LINES_MIGRATION,
  '021-partner-keys': PARTNER_KEYS_MIGRATION,
  '022-agreements': MEMBERS_MIGRATION + AGREEMENTS_MIGRATION,
  '022-observing': OBSERVING_MIGRATION + OBSERVED_GUARDRAILS_MIGRATION,
  '023-issuers': ISSUERS_MIGRATION,
  '025-freezes': FREEZES_MIGRATION,
  '025-notifications': CHANNELS_MIGRATION + EXPIRING_KEYS_MIGRATION + ALERTS_MIGRATION,
  // Not additive: earlier versions take a log to have no gaps.
  '031-archive': ARCHIVE_MIGRATION,
  '034-former-owners': FORMER_OWNERS_MIGRATION,
  '034-inbox-renewals': INBOX_RENEWALS_MIGRATION,
  '035-observed-callers': 'create index on observed_calls (caller, callee)',
};
