import { RecordKind } from '@handfast/evidence';
import { z } from 'zod';
import type { Contract } from './contract.ts';
import { PageRequest, pageOf } from './paging.ts';
import { ConnectionId } from './policy.ts';

/** A ledger record, flattened for reading. */
export const AuditItem = z.object({
  id: z.string(),
  kind: RecordKind,
  type: z.string().describe('The type of the event behind the record, such as CallDecided.'),
  time: z.string(),
  actor: z.string().nullable(),
  connectionId: z.string().nullable(),
  decision: z.enum(['allow', 'deny']).optional().describe('On decisions only.'),
  reason: z.string().optional(),
  data: z.record(z.string(), z.unknown()).describe("The event's data."),
  format: z.int(),
  schemaVersion: z.int(),
  source: z.object({ log: z.string(), position: z.int() }),
  contentDigest: z.string().nullable(),
  chain: z.string(),
  seq: z.int(),
  prev: z.string().nullable(),
  hash: z.string(),
});
export type AuditItem = z.infer<typeof AuditItem>;

export const AuditQuery = PageRequest.extend({
  connection: ConnectionId.optional(),
  kind: RecordKind.optional(),
});

/** Newest first, once the ledger has caught up with every log. */
export const ListRecords = {
  subject: 'ledger.v1.record.list',
  request: AuditQuery,
  reply: pageOf(AuditItem),
  timeoutMs: 60_000,
} satisfies Contract;
