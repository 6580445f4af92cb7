import {
  AgentReference,
  AuditQuery,
  AuditTime,
  CloseExport,
  ConnectionId,
  DeclareOrigin,
  DraftQuery,
  ExplainDecision,
  GetLedgerKey,
  GetSealing,
  ListRecords,
  OpenExport,
  ProveRecord,
  RecordId,
  Summarise,
  TryDraft,
} from '@handfast/contracts';
import { z } from 'zod';
import { checkedFilter, forwardTo } from '../forward.ts';
import type { Route } from '../route.ts';
import { ARCHIVE_ROUTES } from './archives.ts';
import { ERASURE_ROUTES } from './erasure.ts';

export const AUDIT_ROUTES = {
  listRecords: {
    method: 'GET',
    path: '/v1/audit/records',
    summary: 'List the audit records, newest first.',
    roles: ['auditor', 'owner'],
    input: AuditQuery.extend({
      agent: AgentReference.optional(),
      partial: z
        .union([z.boolean(), z.stringbool()])
        .optional()
        .describe(
          'Answer even while a service is down, and say in `incomplete` what may be missing.',
        ),
    }),
    output: ListRecords.reply,
  },
  proveRecord: forwardTo(ProveRecord, {
    method: 'GET',
    path: '/v1/audit/records/{id}/receipt',
    summary: 'Give a record with the proof that a signed checkpoint covers it.',
    roles: ['auditor', 'owner'],
    input: z.object({ id: RecordId }),
  }),
  explainDecision: forwardTo(ExplainDecision, {
    method: 'GET',
    path: '/v1/audit/decisions/{id}',
    summary: 'Show the rules and inputs behind a decision.',
    roles: ['auditor', 'owner'],
    input: z.object({ id: RecordId }),
  }),
  summarise: forwardTo(Summarise, {
    method: 'GET',
    path: '/v1/audit/summary',
    summary: 'Count calls, denials and outcomes over time, with latency and the state of sealing.',
    roles: ['auditor', 'owner'],
    input: Summarise.request.omit({ among: true }),
  }),
  showSealing: forwardTo(GetSealing, {
    method: 'GET',
    path: '/v1/audit/sealing',
    summary: 'Show the latest checkpoint, and when it was signed.',
    roles: ['auditor', 'owner'],
    input: z.object({}),
    request: () => ({}),
  }),
  showLedgerKey: forwardTo(GetLedgerKey, {
    method: 'GET',
    path: '/v1/audit/key',
    summary: 'Show the key that verifies checkpoints, receipts and exports.',
    roles: ['auditor', 'owner'],
    input: z.object({}),
    request: () => ({}),
  }),
  declareOrigin: forwardTo(DeclareOrigin, {
    method: 'POST',
    path: '/v1/audit/origins',
    summary: 'Let a ledger that has lost signed records go on under a new origin.',
    input: z.object({}),
  }),
  closeExport: {
    method: 'POST',
    path: '/v1/audit/exports',
    summary: 'Seal the closing record of a new export.',
    roles: ['auditor', 'owner'],
    input: z.object({
      connection: ConnectionId.optional(),
      from: AuditTime.optional(),
      until: AuditTime.optional(),
    }),
    output: CloseExport.reply,
    timeoutMs: CloseExport.timeoutMs,
  },
  readExport: {
    method: 'GET',
    path: '/v1/audit/exports/{id}',
    summary: 'Download an export, as JSON Lines.',
    roles: ['auditor', 'owner'],
    input: OpenExport.request,
    output: z.string(),
    mediaType: 'application/jsonl',
    timeoutMs: 86_400_000,
  },
  tryDraft: forwardTo(TryDraft, {
    method: 'POST',
    path: '/v1/policies/diff',
    summary: 'Find the recorded calls that a draft guardrail or policy would decide differently.',
    roles: ['auditor'],
    input: DraftQuery.extend({ agent: AgentReference.optional().describe('Only calls to it.') }),
    request: async (input, find) => {
      const { agent: callee, ...query } = await checkedFilter(input, find);
      const { agent: guards } = await find.withDid({ agent: input.guards });
      return { ...query, callee, guards };
    },
    timeoutMs: TryDraft.timeoutMs,
  }),
  ...ERASURE_ROUTES,
  ...ARCHIVE_ROUTES,
} as const satisfies Record<string, Route>;
