// docs/reference/export-format.md specifies the declaration. It is a signed note, as a checkpoint is.
import { assertSigned, formatKey, parseKey, type VerifierKey } from './checkpoint.ts';
import { invalid } from './faults.ts';
import { BASE64_HASH, fromBase64, toBase64 } from './merkle/hashes.ts';
import type { TreeHead } from './merkle/proofs.ts';

export const KEY_CHANGE_TYPE = 'LedgerKeyRotated';

/** The head is that of the tree just before the record which holds the declaration. */
export interface KeyChange extends TreeHead {
  from: VerifierKey;
  to: VerifierKey;
}

const HEADING = 'handfast-key-change/v1';
const NOTE = new RegExp(
  `^${HEADING}\\n(\\S+)\\n(\\S+)\\n(0|[1-9]\\d{0,14})\\n(${BASE64_HASH})\\n\\n(?:— \\S+ \\S+\\n)+$`,
);

/** What both keys sign. It cannot pass for a checkpoint, whose second line is a number. */
export function keyChangeTextOf({ from, to, size, root }: KeyChange): string {
  return `${HEADING}\n${formatKey(from)}\n${formatKey(to)}\n${size}\n${toBase64(root)}\n`;
}

/** Proves only that the two keys agree. It counts once one of them is trusted. */
export function openKeyChange(note: string): KeyChange {
  const what = 'The declaration of a new key';
  const [, old, next = '', size, root = ''] = NOTE.exec(note) ?? [];
  if (old === undefined) throw invalid(`${what} is damaged.`);
  const [from, to] = [parseKey(old), parseKey(next)];
  if (from.name !== to.name || isSameKey(from, to))
    throw invalid(`${what} must name two keys of one ledger.`);
  const change = { from, to, size: Number(size), root: fromBase64(root) };
  for (const key of [from, to]) assertSigned(note, keyChangeTextOf(change), key, what);
  return change;
}

/** A new origin keeps the key and changes its name, so names are not compared. */
export const isSameKey = (a: VerifierKey, b: VerifierKey): boolean =>
  a.publicKey.equals(b.publicKey);

/** The key that has taken the place of `key`, and the changes that lead to it. Notes are oldest first. */
export function followKey(
  key: VerifierKey,
  notes: string[],
): { key: VerifierKey; changes: KeyChange[] } {
  const changes: KeyChange[] = [];
  for (const change of notes.map(openKeyChange)) {
    if (isSameKey(change.from, changes.at(-1)?.to ?? key)) changes.push(change);
  }
  const last = changes.at(-1);
  return { key: last ? { name: key.name, publicKey: last.to.publicKey } : key, changes };
}

/**
 * The key, with those that it vouches for as its predecessors. A retired key may have leaked, so
 * believe what it signed only once that is proved consistent with a checkpoint of the present key.
 */
export function withHistory(key: VerifierKey, notes: string[]): VerifierKey {
  const retired: NonNullable<VerifierKey['retired']> = [];
  let successor = key;
  for (const { from, to, size } of notes.map(openKeyChange).reverse()) {
    // Whoever has two retired keys can declare anew, but no key outlives its successor.
    if (!isSameKey(to, successor) || size >= (retired.at(-1)?.size ?? Infinity)) continue;
    retired.push({ publicKey: from.publicKey, size });
    successor = from;
  }
  return { ...key, retired };
}
