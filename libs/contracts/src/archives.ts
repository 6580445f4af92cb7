import { Hash } from '@handfast/evidence';
import { z } from 'zod';
import { Actor, type Contract, Empty } from './contract.ts';
import { Held } from './erasure.ts';
import { CloseExport } from './exports.ts';
import { AuditTime, RecordId } from './ledger.ts';
import { LogMark } from './logs.ts';
import { pageOf, PageRequest } from './paging.ts';

const BATCH_TIMEOUT_MS = 60_000;

export const Archive = z.object({
  id: z.string().describe("That of the file's closing record."),
  start: z.int().describe('The index of its first record.'),
  end: z.int().describe('The index after its last.'),
  until: z.string().describe('All of its records are from before this time.'),
  inputs: z.boolean().describe("Whether it has decisions' inputs."),
  file: z.string(),
  sha256: z.string().describe('Of the file.'),
  archivedAt: z.string(),
  left: z.int().describe('How many of its records are yet to be removed from the database.'),
});
export type Archive = z.infer<typeof Archive>;

/** Seals the record that will end an archive, which is then read as any export is. It removes nothing. */
export const CloseArchive = {
  subject: 'ledger.v1.archive.close',
  askedBy: ['ingress'],
  request: z.object({ before: AuditTime, inputs: z.boolean().default(false), actor: Actor }),
  reply: z.object({
    export: CloseExport.reply.nullable().describe('Null if no record can be archived.'),
    stoppedBy: z.string().nullable().describe('Why it ends before the time that was given.'),
  }),
  timeoutMs: CloseExport.timeoutMs,
} satisfies Contract;

/** Records that an archive's file is safe. From then on the ledger begins after it. */
export const CommitArchive = {
  subject: 'ledger.v1.archive.commit',
  askedBy: ['ingress'],
  request: z.object({
    id: RecordId,
    file: z
      .string()
      .regex(/^[^\p{Cc}\p{Cs}/]{1,255}$/u, 'must be the name of a file, without its folder')
      .describe('The name under which it is kept.'),
    sha256: z.hash('sha256').toLowerCase(),
    root: Hash.describe('Of the tree up to its last record, as verifying the file gave it.'),
    actor: Actor,
  }),
  reply: Archive,
  timeoutMs: CloseExport.timeoutMs,
} satisfies Contract;

export const ListArchives = {
  subject: 'ledger.v1.archive.list',
  askedBy: ['ingress'],
  request: PageRequest,
  reply: pageOf(Archive),
} satisfies Contract;

/** For an id that was not found: answers `record_archived` if it is of an archive's time. */
export const AssertUnarchived = {
  subject: 'ledger.v1.archive.find',
  askedBy: ['policy', 'tasks'],
  request: z.object({ id: z.string() }),
  reply: Empty,
} satisfies Contract;

/** For each log, the last event whose record has gone to an archive. */
export const GetArchivedPositions = {
  subject: 'ledger.v1.archive.positions',
  askedBy: ['policy', 'tasks'],
  request: Empty,
  reply: z.record(z.string(), LogMark),
} satisfies Contract;

/** What an archive must stop short of. Each time is that of the oldest decision that is needed. */
export const GetNeeded = {
  subject: 'policy.v1.archive.needed',
  askedBy: ['ledger'],
  request: Empty,
  reply: z.object({
    held: Held,
    countedSince: z.string().nullable(),
    awaited: z.object({ id: z.string(), time: z.string() }).nullable(),
  }),
  timeoutMs: BATCH_TIMEOUT_MS,
} satisfies Contract;

/** Removes one batch of what has been archived. `next` is the `after` of the next, if there is one. */
export const RemoveRecords = {
  subject: 'ledger.v1.archive.remove',
  askedBy: ['ingress'],
  request: z.object({ after: z.int().min(0), actor: Actor }),
  /** `kept` counts the decisions that are still in use, which a later run takes. */
  reply: z.object({ removed: z.int(), kept: z.int(), next: z.int().nullable() }),
  timeoutMs: BATCH_TIMEOUT_MS,
} satisfies Contract;

export const RemoveDecisions = {
  ...RemoveRecords,
  subject: 'policy.v1.archive.remove',
} satisfies Contract;

export const RemoveTasks = {
  ...RemoveRecords,
  subject: 'tasks.v1.archive.remove',
} satisfies Contract;

/** A call's events go together. So a decision stays if its task is among these. */
export const FindLastingTasks = {
  subject: 'tasks.v1.archive.lasting',
  askedBy: ['policy'],
  request: z.object({ ids: z.array(z.string()) }),
  reply: z.object({ ids: z.array(z.string()) }),
  timeoutMs: BATCH_TIMEOUT_MS,
} satisfies Contract;

/** And a task stays if any of its decisions has. */
export const FindKeptDecisions = {
  ...FindLastingTasks,
  subject: 'policy.v1.archive.kept',
  askedBy: ['tasks'],
} satisfies Contract;
