import { hash } from 'node:crypto';
import { z } from 'zod';

// RFC 9162 §2.1.1.

const LEAF_PREFIX = Uint8Array.of(0);
const NODE_PREFIX = Uint8Array.of(1);

export const HASH_BYTES = 32;
export const EMPTY_ROOT: Buffer = hash('sha256', '', 'buffer');

/** A hash in base64. The last letter has two spare bits, which must be zero. */
export const BASE64_HASH = '[A-Za-z0-9+/]{42}[AEIMQUYcgkosw048]=';

export const Hash = z.string().regex(new RegExp(`^${BASE64_HASH}$`));

export const toBase64 = (bytes: Buffer): string => bytes.toString('base64');
export const fromBase64 = (text: string): Buffer => Buffer.from(text, 'base64');

export function leafHashOf(bytes: string | Uint8Array): Buffer {
  const leaf = typeof bytes === 'string' ? `\0${bytes}` : Buffer.concat([LEAF_PREFIX, bytes]);
  return hash('sha256', leaf, 'buffer');
}

export function nodeHashOf(left: Buffer, right: Buffer): Buffer {
  return hash('sha256', Buffer.concat([NODE_PREFIX, left, right]), 'buffer');
}

/** The leaves from `start` up to, but not including, `end`. */
export interface Span {
  start: number;
  end: number;
}

/** Where a subtree's right half starts: the left holds the largest power of two below its width. */
export function splitOf({ start, end }: Span): number {
  let half = 1;
  while (half * 2 < end - start) half *= 2;
  return start + half;
}

/** The siblings of the nodes between a leaf and the top of `span`, lowest first. */
export function siblingsOf(leaf: number, { start, end }: Span): Span[] {
  const siblings: Span[] = [];
  while (end - start > 1) {
    const split = splitOf({ start, end });
    siblings.push(leaf < split ? { start: split, end } : { start, end: split });
    if (leaf < split) end = split;
    else start = split;
  }
  return siblings.reverse();
}

/**
 * The subtrees that a consistency proof names (§2.1.4.1): the highest that ends where the old tree
 * ended, then its siblings up to the root.
 */
export function consistencySpansOf(oldSize: number, size: number): [Span, ...Span[]] {
  const siblings = siblingsOf(oldSize - 1, { start: 0, end: size });
  const firstRight = siblings.findIndex(({ start }) => start >= oldSize);
  const start = siblings[firstRight - 1]?.start ?? oldSize - 1;
  return [{ start, end: oldSize }, ...siblings.slice(firstRight)];
}
