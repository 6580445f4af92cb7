import { Decision } from '@handfast/decision';
import { ExportHeader, ExportScope, Receipt, RecordKind } from '@handfast/evidence';
import { z } from 'zod';
import { Client } from './clients.ts';
import { Actor, type Contract, Empty } from './contract.ts';
import { Among, pageOf, PageRequest } from './paging.ts';
import { ConnectionId } from './policy.ts';

/** What answers only once the ledger has caught up may have to wait for that. */
const CATCH_UP_TIMEOUT_MS = 60_000;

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

/** Newest first, once the ledger has caught up with every log. */
export const ListRecords = {
  subject: 'ledger.v1.record.list',
  askedBy: ['ingress'],
  /** `agent` is one agent's DID and registry id. */
  request: AuditQuery.extend({ agent: z.array(z.string()).optional(), ...Among.shape }),
  reply: pageOf(AuditItem).extend({
    archived: z
      .object({ until: z.string(), file: z.string() })
      .optional()
      .describe('On the last page, if older records may be in archives: the latest of those.'),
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

export const Sealing = z.object({
  origin: z.string(),
  checkpoint: z.string().nullable().describe('The latest signed checkpoint.'),
  size: z.int().describe('How many records it covers.'),
  sealedAt: z.string().nullable(),
  unsealed: z.int().describe('How many records are in the tree and wait for a checkpoint.'),
  positions: z.record(z.string(), z.int()).describe('How far the checkpoint covers each log.'),
  refusal: z.string().nullable().describe('Why the ledger will not sign, if it will not.'),
  halted: z
    .string()
    .nullable()
    .default(null)
    .describe('Why the gateway serves no call, if signed records may be lost.'),
});
export type Sealing = z.infer<typeof Sealing>;

export const GetSealing = {
  subject: 'ledger.v1.sealing.get',
  askedBy: ['ingress', 'policy'],
  request: Empty,
  reply: Sealing,
  timeoutMs: 3_000,
} satisfies Contract;

/** Why policy decides no call, if the ledger is too far behind. */
export const CheckSealingLag = {
  subject: 'policy.v1.sealing.check-lag',
  askedBy: ['ingress'],
  request: Empty,
  reply: z.object({ problem: z.string().nullable() }),
  timeoutMs: 3_000,
} satisfies Contract;

export const GetLedgerKey = {
  subject: 'ledger.v1.key.get',
  askedBy: ['ingress'],
  request: Empty,
  reply: z.object({ key: z.string().describe('The verifier key, as text.'), origin: z.string() }),
} satisfies Contract;

export const GetKeyChanges = {
  subject: 'ledger.v1.key.changes',
  askedBy: ['ingress'],
  request: Empty,
  reply: z.object({ changes: z.array(z.string()) }),
} satisfies Contract;

export const RotateLedgerKey = {
  subject: 'ledger.v1.key.rotate',
  askedBy: ['ingress'],
  request: z.object({ actor: Actor }),
  reply: GetLedgerKey.reply.extend({
    previous: z.string(),
    declaration: z.string().describe('The note that both keys have signed.'),
    index: z.int().describe('Of its record. The previous key counts for the records before it.'),
  }),
  timeoutMs: CATCH_UP_TIMEOUT_MS,
} satisfies Contract;

export const DeclareOrigin = {
  subject: 'ledger.v1.origin.declare',
  askedBy: ['ingress'],
  request: z.object({ actor: Actor }),
  reply: GetLedgerKey.reply,
  timeoutMs: CATCH_UP_TIMEOUT_MS,
} satisfies Contract;

const TreeSize = z.coerce.number().int().min(0);

/** Between two sizes of the tree. `to` is that of the latest checkpoint, if left out. */
export const ProveConsistency = {
  subject: 'ledger.v1.consistency.prove',
  askedBy: ['ingress'],
  request: z.object({ from: TreeSize, to: TreeSize.optional() }),
  reply: z.object({
    from: z.int(),
    to: z.int(),
    proof: z.array(z.string()),
    root: z.string().optional().describe('At `from`.'),
  }),
} satisfies Contract;

/** Seals the record that will end an export, and that fixes what is in it. */
export const CloseExport = {
  subject: 'ledger.v1.export.close',
  askedBy: ['ingress'],
  request: z.object({ scope: ExportScope, actor: Actor }),
  reply: z.object({ id: z.string(), records: z.int() }),
  timeoutMs: 600_000,
} satisfies Contract;

/** `since` is the size of an earlier checkpoint, for which the header should hold a proof. */
export const OpenExport = {
  subject: 'ledger.v1.export.open',
  askedBy: ['ingress'],
  request: z.object({ id: RecordId, since: TreeSize.optional() }),
  reply: ExportHeader,
} satisfies Contract;

export const ReadExport = {
  subject: 'ledger.v1.export.read',
  askedBy: ['ingress'],
  request: z.object({ id: RecordId, after: z.int().min(-1) }),
  reply: z.array(z.object({ index: z.int(), proof: z.array(z.string()), bytes: z.string() })),
  timeoutMs: 60_000,
} satisfies Contract;

/** Refuses if inputs have been erased since the export was closed: it could not account for them. */
export const ConfirmExport = {
  subject: 'ledger.v1.export.confirm',
  askedBy: ['ingress'],
  request: z.object({ id: RecordId }),
  reply: Empty,
  timeoutMs: CATCH_UP_TIMEOUT_MS,
} satisfies Contract;

const Counts = z.record(z.string(), z.int());

export const Activity = z.object({
  calls: z.int(),
  allowed: z.int(),
  denied: z.int(),
  denials: Counts.describe('By reason.'),
  held: z.int().default(0).describe('Of the allowed, those that still wait for an approval.'),
  unapproved: Counts.default({}).describe(
    'Of the allowed, the held calls that were refused or left to lapse, by reason.',
  ),
  outcomes: Counts.describe('Tasks that ended, by state.'),
  latencyMs: z
    .object({ p50: z.number(), p95: z.number(), p99: z.number() })
    .nullable()
    .describe(
      "From a call's decision, or its approval, to its task's completion, to within a fifth.",
    ),
});
export type Activity = z.infer<typeof Activity>;

export const Breakdown = z.enum(['owner', 'caller']);
export type Breakdown = z.infer<typeof Breakdown>;

export const ActivityGroup = Activity.pick({
  calls: true,
  allowed: true,
  denied: true,
  denials: true,
}).extend({
  name: z
    .string()
    .nullable()
    .describe('A DID for a caller elsewhere, and null for one that is unknown.'),
});
export type ActivityGroup = z.infer<typeof ActivityGroup>;

export const Failures = z.object({
  agent: z.string().describe('The DID of the agent that was called.'),
  count: z.int(),
  reasons: Counts.describe("Of those that the gateway ended. The rest are the agent's own word."),
  latestTask: z.string(),
});
export type Failures = z.infer<typeof Failures>;

export const Summarise = {
  subject: 'ledger.v1.activity.summarise',
  askedBy: ['ingress'],
  request: z.object({
    from: AuditTime.optional().describe('A day before `until`, if left out.'),
    until: AuditTime.optional().describe('Now, if left out.'),
    stepMinutes: z.coerce.number().int().min(1).max(1_000_000).optional(),
    by: Breakdown.optional().describe(
      "The owner is the callee's, or the caller's if that is elsewhere.",
    ),
    ...Among.shape,
  }),
  reply: z.object({
    from: z.string(),
    until: z.string(),
    stepMinutes: z.int(),
    partial: z
      .boolean()
      .describe(
        "An owner's summary counts only the latest 10,000 records, and groups the latest million.",
      ),
    total: Activity,
    groups: z.array(ActivityGroup).optional().describe('With `by`: the busiest first.'),
    failures: z
      .array(Failures)
      .default([])
      .describe('The latest 1,000 tasks that failed, by agent: the worst first.'),
    steps: z.array(Activity.extend({ time: z.string() })),
    sealing: Sealing,
  }),
  timeoutMs: CATCH_UP_TIMEOUT_MS,
} satisfies Contract;

/** Decisions' inputs, by their positions in policy's log. The reply may stop short of the last. */
export const ReadInputs = {
  subject: 'policy.v1.inputs.read',
  askedBy: ['ingress'],
  request: z.object({ positions: z.array(z.int()) }),
  reply: z.array(z.object({ salt: z.string(), body: z.string() }).nullable()),
} satisfies Contract;

/** The text that a decision names by this digest. */
export const ReadExhibit = {
  subject: 'policy.v1.exhibit.read',
  askedBy: ['ingress'],
  request: z.object({ exhibit: z.enum(['terms', 'guardrail']), digest: z.string() }),
  reply: z.object({ text: z.string() }),
} satisfies Contract;
