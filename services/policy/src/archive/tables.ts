import { archivableStreamsMigration, LOG_STARTS_MIGRATION } from '@handfast/event-log';
import { ARCHIVED_USAGE_MIGRATION } from '../obligations/archived-usage.ts';

export const ARCHIVE_MIGRATION =
  LOG_STARTS_MIGRATION +
  archivableStreamsMigration(['decision', 'refusals', 'erasure']) +
  ARCHIVED_USAGE_MIGRATION;
