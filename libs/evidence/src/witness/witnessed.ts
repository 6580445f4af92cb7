// How an export carries cosignatures. docs/reference/export-format.md specifies it.
import { z } from 'zod';
import { formatKey, readCheckpoint, type VerifierKey } from '../checkpoint.ts';
import { invalid } from '../faults.ts';
import { EMPTY_ROOT, fromBase64, Hash, toBase64 } from '../merkle/hashes.ts';
import { InclusionChecker, isConsistent, rootOfPeaks } from '../merkle/proofs.ts';
import type { Tree } from '../merkle/tree.ts';
import { cosignatureIn } from './cosignature.ts';

/**
 * In a closing record's data, where verifiers that know nothing of witnesses pass over it. An export
 * waits for no witness, so these checkpoints are earlier than its own.
 */
const Witnessed = z.object({
  /** Each with the consistency proof up to the tree just before the closing record. */
  checkpoints: z.array(z.object({ checkpoint: z.string(), proof: z.array(Hash) })),
  /** The closing record's inclusion proof, which is also the full subtrees of that tree. */
  path: z.array(Hash),
});
export type Witnessed = z.infer<typeof Witnessed>;

/** A witness's word that the ledger's first `size` records were these, at `time`. */
export interface Testimony {
  name: string;
  key: string;
  size: number;
  time: string;
  /** Of an export: how many of the ledger's records came after. */
  newer?: number;
}

/** For the record that comes next in `tree`, which is spent. It needs each checkpoint's last leaf. */
export function witnessedIn(tree: Tree, notes: string[]): Witnessed {
  const checkpoints = notes.map((checkpoint) => ({
    checkpoint,
    proof: tree.consistencyProof(readCheckpoint(checkpoint).size).map(toBase64),
  }));
  // A leaf's own hash is no part of its proof.
  tree.append([EMPTY_ROOT]);
  return { checkpoints, path: tree.inclusionProof(tree.size - 1).map(toBase64) };
}

/** The largest of `notes` that the witness cosigned. They must be known to be of this history. */
export function testimonyOf(witness: VerifierKey, notes: string[]): Testimony {
  const [latest] = notes
    .flatMap((note) => {
      const time = cosignatureIn(note, witness)?.time.toISOString();
      return time ? [{ size: readCheckpoint(note).size, time }] : [];
    })
    .sort((one, other) => other.size - one.size);
  if (!latest) throw invalid(`It has no cosignature by this key of the witness ${witness.name}.`);
  return { name: witness.name, key: formatKey(witness), ...latest };
}

/** `note` is the export's own checkpoint, already opened, whose last leaf is `closingHash`. */
export function testimoniesOf(
  witnesses: VerifierKey[],
  note: string,
  carried: unknown,
  closingHash: Buffer,
): Testimony[] {
  const head = readCheckpoint(note);
  const { checkpoints = [], path = [] } = Witnessed.safeParse(carried).data ?? {};
  const peaks = path.map(fromBase64);
  const before = { size: head.size - 1, root: rootOfPeaks(peaks) };
  const leadsToHead = new InclusionChecker(head).check(before.size, closingHash, peaks);
  const earlier = checkpoints.map(({ checkpoint, proof }) => {
    const cosigned = readCheckpoint(checkpoint, 'A cosigned checkpoint');
    if (
      leadsToHead &&
      cosigned.origin === head.origin &&
      isConsistent(cosigned, before, proof.map(fromBase64))
    )
      return checkpoint;
    throw invalid('History has been rewritten: the ledger does not extend a cosigned checkpoint.');
  });
  return witnesses.map((witness) => {
    const testimony = testimonyOf(witness, [note, ...earlier]);
    return { ...testimony, newer: head.size - testimony.size };
  });
}
