import { CloseArchive, CommitArchive, ListArchives, RemoveRecords } from '@handfast/contracts';
import { z } from 'zod';
import { forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';

/** In the order of one run. Between the first two, the file is downloaded as an export and verified. */
export const ARCHIVE_ROUTES = {
  closeArchive: {
    method: 'POST',
    path: '/v1/audit/archives',
    summary: 'Seal the closing record of an archive of the oldest records. It removes nothing.',
    input: CloseArchive.request.omit({ actor: true }),
    output: CloseArchive.reply,
    timeoutMs: CloseArchive.timeoutMs,
  },
  commitArchive: forwardTo(CommitArchive, {
    method: 'POST',
    path: '/v1/audit/archives/{id}/commit',
    summary:
      "Record that an archive's file is verified and safe, so that its records may be removed.",
    input: CommitArchive.request.omit({ actor: true }),
    timeoutMs: CommitArchive.timeoutMs,
  }),
  removeArchived: {
    method: 'POST',
    path: '/v1/audit/removals',
    summary:
      'Remove one batch of what has been archived. Ask again with the cursor, until it is null.',
    input: z.object({ cursor: z.string().min(1).max(1024).optional() }),
    output: z.object({
      records: z.int(),
      events: z.int(),
      kept: z.int().describe('Calls whose events are still in use. A later run takes them.'),
      next_cursor: z.string().nullable(),
    }),
    timeoutMs: RemoveRecords.timeoutMs,
  },
  listArchives: forwardTo(ListArchives, {
    method: 'GET',
    path: '/v1/audit/archives',
    summary: 'List the archives, newest first.',
    roles: ['auditor'],
    input: ListArchives.request,
  }),
} as const satisfies Record<string, Route>;
