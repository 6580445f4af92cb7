import { z } from 'zod';
import { Actor, type Contract, Empty } from './contract.ts';
import { CATCH_UP_TIMEOUT_MS } from './ledger.ts';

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

export const TreeSize = z.coerce.number().int().min(0);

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
