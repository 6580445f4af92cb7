import { isDeepStrictEqual } from 'node:util';
import type { VerifierKey } from '../checkpoint.ts';
import { invalid } from '../faults.ts';
import { isSameKey, KEY_CHANGE_TYPE, type KeyChange, openKeyChange } from '../key-change.ts';
import type { Frontier } from '../merkle/proofs.ts';
import type { LedgerRecord } from '../record.ts';

/** Nothing signs the header's list of key changes, so it is held against the sealed records. */
export class Declarations {
  /** Those whose records are still to come, last first. */
  private readonly due: KeyChange[];

  constructor(
    private readonly key: VerifierKey,
    notes: string[],
  ) {
    this.due = notes.map(openKeyChange).reverse();
    if (this.due.some(({ size }, at) => size <= (this.due[at + 1]?.size ?? -1)))
      throw invalid("The header's declarations of new keys are repeated or out of order.");
  }

  get areDue(): boolean {
    return this.due.length > 0;
  }

  /** Only a run of records without a gap has a `frontier`, to hold against a declaration's root. */
  add(index: number, { type, data }: LedgerRecord, frontier: Frontier | undefined): void {
    const { due } = this;
    while ((due.at(-1)?.size ?? index) < index) due.pop();
    const listed = due.at(-1)?.size === index ? due.pop() : undefined;
    const sealed = type === KEY_CHANGE_TYPE ? openKeyChange(String(data.declaration)) : undefined;
    if (sealed && isSameKey(sealed.from, this.key)) throw retiredAt(index);
    if (sealed !== listed && !isDeepStrictEqual(sealed, listed))
      throw invalid(`Record ${index} and the header disagree about a change of the key.`);
    if (sealed && frontier?.size === index && !frontier.root().equals(sealed.root))
      throw invalid(
        `History has been rewritten: the old key signed for other records before record ${index}.`,
      );
  }
}

export const retiredAt = (index: number): Error =>
  invalid(`This key was retired at record ${index}, and counts for nothing from there on.`);
