import { ExportHeader, ExportScope } from '@handfast/evidence';
import { z } from 'zod';
import { Actor, type Contract, Empty } from './contract.ts';
import { CATCH_UP_TIMEOUT_MS, RecordId } from './ledger.ts';
import { TreeSize } from './sealing.ts';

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
