// docs/reference/export-format.md specifies the evidence.
import { hasCode } from '@handfast/errors';
import { z } from 'zod';
import { opensWith, readCheckpoint, type VerifierKey } from '../checkpoint.ts';
import { invalid } from '../faults.ts';
import { followKey, withHistory } from '../key-change.ts';
import { fromBase64, Hash } from '../merkle/hashes.ts';
import { earlierRootIn, isConsistent, type TreeHead } from '../merkle/proofs.ts';

export const Alarm = z.enum(['forked', 'behind']);
export type Alarm = z.infer<typeof Alarm>;

/** What a witness keeps against a log. */
export const Conflict = z.object({
  status: Alarm,
  cosigned: z.string().describe('The checkpoint that the witness cosigned last.'),
  shown: z.string().describe('The checkpoint that does not extend it.'),
  root: Hash.nullable().describe('Of a fork: the other root for the cosigned size.'),
  proof: z.array(Hash).describe('Of a fork: that `shown` extends that other root.'),
  keyChanges: z.array(z.string()).describe("The declarations between the two checkpoints' keys."),
});
export type Conflict = z.infer<typeof Conflict>;

/** A log's answer when it is asked how it grew. `root` is what it says the earlier root was. */
export interface Growth {
  proof: Buffer[];
  root?: Buffer;
}

/** Another root for the size of `held`, if the log has proved one. */
export function forkIn(
  held: TreeHead,
  shown: TreeHead,
  { proof, root }: Growth,
): Required<Growth> | undefined {
  const { size } = held;
  if (size === 0 || size > shown.size) return undefined;
  const other =
    size === shown.size
      ? { root: shown.root, proof: [] }
      : { root: earlierRootIn(proof, size, shown.size) ?? root ?? held.root, proof };
  const isProved = isConsistent({ size, root: other.root }, shown, other.proof);
  return isProved && !other.root.equals(held.root) ? other : undefined;
}

export type ConflictVerdict =
  | { valid: true; status: Alarm; origin: string; size: number; shownSize: number | null }
  | { valid: false; error: string };

/** The log's earlier and later keys, each of which has signed a declaration together with the next. */
function lineageOf(key: VerifierKey, declarations: string[]): VerifierKey[] {
  const earlier = withHistory(key, declarations).retired ?? [];
  const later = followKey(key, declarations).changes.map(({ to }) => to);
  return [key, ...earlier, ...later].map(({ publicKey }) => ({ name: key.name, publicKey }));
}

/**
 * Checks evidence offline, trusting only the log's key. A fork is proved outright. Of a log that is
 * behind, it proves what was once signed. `shownSize` is null if the log's key did not sign `shown`.
 */
export function verifyConflict(evidence: unknown, key: VerifierKey): ConflictVerdict {
  try {
    const { data } = Conflict.safeParse(evidence);
    if (!data) throw invalid('This is not evidence, as `handfast witness evidence` prints it.');
    const keys = lineageOf(key, data.keyChanges);
    const [held, shown] = [data.cosigned, data.shown].map((note) =>
      keys.some((one) => opensWith(note, one)) ? readCheckpoint(note) : undefined,
    );
    if (!held) throw invalid('The cosigned checkpoint was not signed with this key.');

    const growth = { proof: data.proof.map(fromBase64), root: fromBase64(data.root ?? '') };
    if (data.status === 'forked' && !(shown && forkIn(held, shown, growth)))
      throw invalid('The evidence does not prove two roots for one size under this key.');
    if (shown && isConsistent(held, shown, growth.proof))
      throw invalid('The two checkpoints agree.');
    const { origin, size } = held;
    return { valid: true, status: data.status, origin, size, shownSize: shown?.size ?? null };
  } catch (error) {
    if (!hasCode(error, 'evidence_invalid')) throw error;
    return { valid: false, error: (error as Error).message };
  }
}
