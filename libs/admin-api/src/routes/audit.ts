import { AuditQuery, Explanation, ListRecords } from '@handfast/contracts';
import { z } from 'zod';
import type { Route } from '../route.ts';

export const AUDIT_ROUTES = {
  listRecords: {
    method: 'GET',
    path: '/v1/audit/records',
    summary: 'List the audit records, newest first.',
    roles: ['auditor'],
    input: AuditQuery,
    output: ListRecords.reply,
  },
  explainDecision: {
    method: 'GET',
    path: '/v1/audit/decisions/{id}',
    summary: 'Show the rules and inputs behind a decision.',
    roles: ['auditor'],
    input: z.object({ id: z.string().trim().toLowerCase().min(1).max(128) }),
    output: Explanation,
  },
} as const satisfies Record<string, Route>;
