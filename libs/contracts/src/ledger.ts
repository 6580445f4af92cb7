import { Decision } from '@handfast/decision';
import { Receipt, RecordKind } from '@handfast/evidence';
import { z } from 'zod';
import { Client } from './clients.ts';
import { Actor, type Contract, Empty } from './contract.ts';
import { LOGS } from './logs.ts';
import { Among, pageOf, PageRequest } from './paging.ts';
import { ConnectionId } from './policy.ts';

/** What answers only once the ledger has caught up may have to wait for that. */
export const CATCH_UP_TIMEOUT_MS = 60_000;

/** Any ISO 8601 time with a zone, as UTC with milliseconds, which can be compared as text. */
export const AuditTime = z.iso.datetime({ offset: true }).overwrite((text) => {
  const date = new Date(text);
  return Number.isNaN(date.getTime()) ? text : date.toISOString();
});

export const RecordId = z.string().trim().toLowerCase().min(1).max(128);

/** A ledger record, flattened for reading. */
export const AuditItem = z.object({
  id: z.string(),
  index: z.int().describe('Its place in the ledger.'),
  kind: RecordKind,
  type: z.string().describe('The type of the event behind the record, such as CallDecided.'),
  time: z.string(),
  actor: z.string().nullable(),
  connectionId: z.string().nullable(),
  decision: z.enum(['allow', 'deny']).optional().describe('On decisions only.'),
  reason: z.string().optional(),
  client: Client.optional().describe('Of a decision or a read, until it is erased.'),
  observed: Decision.shape.observed,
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
  task: RecordId.optional(),
  kind: RecordKind.optional().describe(
    'Reads are listed only when they are asked for, or with `by`, `source` or `user`.',
  ),
  /** `actor` is taken: ingress adds the asker's own to every input. */
  by: z.string().trim().pipe(Actor).optional().describe("An actor: an API key's id, or a person."),
  withBearers: z
    .union([z.boolean(), z.stringbool()])
    .optional()
    .describe('Also the calls and reads on each connection since that actor got its bearer.'),
  source: z
    .string()
    .trim()
    .min(1)
    .max(128)
    .optional()
    .describe("The caller's IP address, or a CIDR range that holds it."),
  user: z.string().trim().min(1).max(255).optional().describe("An end user's subject."),
  decision: z.enum(['allow', 'deny']).optional(),
  reason: z.string().trim().toLowerCase().min(1).max(128).optional(),
  observed: z
    .union([z.boolean(), z.stringbool()])
    .optional()
    .describe('If true, only the calls that were allowed because something is only observed.'),
  from: AuditTime.optional().describe('At or after this time.'),
  until: AuditTime.optional().describe('Before this time.'),
});

const Logs = z.array(z.enum(LOGS));

/** What a list of records may lack. */
export const Incomplete = z.object({
  down: Logs.describe('The services that did not answer.'),
  behind: Logs.describe(
    'The services whose newest events may be missing. The ledger takes in none while one is down.',
  ),
  message: z.string().describe('The same in words, with whatever else this search may lack.'),
});
export type Incomplete = z.infer<typeof Incomplete>;

/** Newest first, once the ledger has caught up with every log. */
export const ListRecords = {
  subject: 'ledger.v1.record.list',
  askedBy: ['ingress'],
  request: AuditQuery.extend({
    /** One agent's DID and registry id. */
    agent: z.array(z.string()).optional(),
    /** Asks for an answer even if services are down, and names any that the asker found to be. */
    despite: Logs.optional(),
    ...Among.shape,
  }),
  reply: pageOf(AuditItem).extend({
    archived: z
      .object({ until: z.string(), file: z.string() })
      .optional()
      .describe('On the last page, if older records may be in archives: the latest of those.'),
    incomplete: Incomplete.optional().describe(
      'If a service is down, and `partial` was asked for. It holds for the pages that follow too, which need not repeat it.',
    ),
  }),
  timeoutMs: CATCH_UP_TIMEOUT_MS,
} satisfies Contract;

/** With `owner`, a record that is not of that caller's calls does not exist. */
export const ProveRecord = {
  subject: 'ledger.v1.record.prove',
  askedBy: ['ingress'],
  request: z.object({
    id: RecordId,
    owner: z.object({ connectionId: z.string(), callee: z.string() }).optional(),
    ...Among.shape,
  }),
  reply: Receipt,
  timeoutMs: CATCH_UP_TIMEOUT_MS,
} satisfies Contract;

/** For an admin action that belongs to no service's log. */
export const RecordAction = {
  subject: 'ledger.v1.record.add',
  askedBy: ['ingress'],
  request: z.object({
    type: z.enum(['ProjectionsRebuilt']),
    data: z.record(z.string(), z.unknown()),
    actor: Actor,
  }),
  reply: Empty,
  timeoutMs: CATCH_UP_TIMEOUT_MS,
} satisfies Contract;
