import { hasCode } from '@handfast/errors';
import { z } from 'zod';
import { openCheckpoint, parseKey } from './checkpoint.ts';
import { invalid } from './faults.ts';
import { fromBase64, leafHashOf } from './merkle/hashes.ts';
import { InclusionChecker } from './merkle/proofs.ts';
import type { LedgerRecord } from './record.ts';

/** One record, and the proof that a signed checkpoint covers it. */
export const Receipt = z.object({
  record: z.string().describe("The record's exact bytes, which are JSON."),
  index: z.int().min(0),
  proof: z.array(z.string()).describe('The inclusion proof of RFC 9162, in base64.'),
  checkpoint: z.string(),
});
export type Receipt = z.infer<typeof Receipt>;

export type ReceiptVerdict =
  { valid: true; record: LedgerRecord } | { valid: false; error: string };

/** Checks a receipt offline, trusting only `key`: the text that `handfast audit key` prints. */
export function verifyReceipt(receipt: unknown, key: string): ReceiptVerdict {
  try {
    const { data } = Receipt.safeParse(receipt);
    if (!data) throw invalid('This is not a receipt.');
    const checker = new InclusionChecker(openCheckpoint(data.checkpoint, parseKey(key)));
    if (!checker.check(data.index, leafHashOf(data.record), data.proof.map(fromBase64)))
      throw invalid('The record is not one that the checkpoint covers.');
    return { valid: true, record: JSON.parse(data.record) as LedgerRecord };
  } catch (error) {
    if (!hasCode(error, 'evidence_invalid')) throw error;
    return { valid: false, error: (error as Error).message };
  }
}
