import { hasCode } from '@handfast/errors';
import { z } from 'zod';
import { openCheckpoint, parseKey, parseWitnessKey, readCheckpoint } from './checkpoint.ts';
import { invalid } from './faults.ts';
import { fromBase64, leafHashOf } from './merkle/hashes.ts';
import { InclusionChecker } from './merkle/proofs.ts';
import type { LedgerRecord } from './record.ts';
import { type Testimony, testimonyOf } from './witness/witnessed.ts';

/** One record, and the proof that a signed checkpoint covers it. */
export const Receipt = z.object({
  record: z.string().describe("The record's exact bytes, which are JSON."),
  index: z.int().min(0),
  proof: z.array(z.string()).describe('The inclusion proof of RFC 9162, in base64.'),
  checkpoint: z.string(),
  others: z
    .array(z.object({ checkpoint: z.string(), proof: z.array(z.string()) }))
    .optional()
    .describe('Checkpoints that other witnesses cosigned, each with its inclusion proof.'),
});
export type Receipt = z.infer<typeof Receipt>;

export type ReceiptVerdict =
  { valid: true; record: LedgerRecord; witnessed?: Testimony[] } | { valid: false; error: string };

/**
 * Checks a receipt offline, trusting only `key`: the text that `handfast audit key` prints. Each of
 * `witnesses`, given by its key, must have cosigned a checkpoint that covers the record.
 */
export function verifyReceipt(
  receipt: unknown,
  key: string,
  { witnesses = [] }: { witnesses?: string[] } = {},
): ReceiptVerdict {
  try {
    const { data } = Receipt.safeParse(receipt);
    if (!data) throw invalid('This is not a receipt.');
    const { origin } = openCheckpoint(data.checkpoint, parseKey(key));
    const notes = [data, ...(data.others ?? [])].map(({ checkpoint, proof }) => {
      const head = readCheckpoint(checkpoint);
      const checker = new InclusionChecker(head);
      if (
        head.origin !== origin ||
        !checker.check(data.index, leafHashOf(data.record), proof.map(fromBase64))
      )
        throw invalid('The record is not one that the checkpoint covers.');
      return checkpoint;
    });
    const witnessed = witnesses.map((witness) => testimonyOf(parseWitnessKey(witness), notes));
    const record = JSON.parse(data.record) as LedgerRecord;
    return { valid: true, record, ...(witnessed.length > 0 && { witnessed }) };
  } catch (error) {
    if (!hasCode(error, 'evidence_invalid')) throw error;
    return { valid: false, error: (error as Error).message };
  }
}
