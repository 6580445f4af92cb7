import { consistencySpansOf, EMPTY_ROOT, nodeHashOf, siblingsOf, type Span } from './hashes.ts';

export interface TreeHead {
  size: number;
  root: Buffer;
}

type Node = Span & { hash: Buffer };

/**
 * Checks leaves against a root, in rising order. A proof that holds shows its right-hand siblings
 * to be genuine too, so later proofs stop at those. A run of leaves then costs one hash each.
 */
export class InclusionChecker {
  /** The subtrees that cover all that is right of the last leaf, nearest last. */
  private readonly trusted: Node[];

  constructor({ size, root }: TreeHead) {
    this.trusted = [{ start: 0, end: size, hash: root }];
  }

  /** The first proof is a whole one (RFC 9162 §2.1.3). */
  check(leaf: number, leafHash: Buffer, proof: Buffer[]): boolean {
    let top = this.trusted.pop();
    while (top && top.end <= leaf) top = this.trusted.pop();
    if (!top || leaf < top.start) return false;
    const siblings = siblingsOf(leaf, top);
    if (siblings.length !== proof.length) return false;

    let hash = leafHash;
    const right: Node[] = [];
    siblings.forEach(({ start, end }, height) => {
      const sibling = proof[height] as Buffer;
      hash = start > leaf ? nodeHashOf(hash, sibling) : nodeHashOf(sibling, hash);
      if (start > leaf) right.push({ start, end, hash: sibling });
    });
    if (!hash.equals(top.hash)) return false;
    this.trusted.push(...right.reverse());
    return true;
  }
}

/** Whether `later` is `earlier` with leaves added (RFC 9162 §2.1.4.2). */
export function isConsistent(earlier: TreeHead, later: TreeHead, proof: Buffer[]): boolean {
  if (earlier.size > later.size) return false;
  if (earlier.size === 0) return proof.length === 0 && earlier.root.equals(EMPTY_ROOT);
  if (earlier.size === later.size) return proof.length === 0 && earlier.root.equals(later.root);

  const [first, ...siblings] = consistencySpansOf(earlier.size, later.size);
  const [seed, ...hashes] = first.start === 0 ? [earlier.root, ...proof] : proof;
  if (!seed || hashes.length !== siblings.length) return false;
  let [oldRoot, newRoot] = [seed, seed];
  siblings.forEach(({ start }, height) => {
    const sibling = hashes[height] as Buffer;
    if (start >= earlier.size) newRoot = nodeHashOf(newRoot, sibling);
    else [oldRoot, newRoot] = [nodeHashOf(sibling, oldRoot), nodeHashOf(sibling, newRoot)];
  });
  return oldRoot.equals(earlier.root) && newRoot.equals(later.root);
}

/** The earlier root that a consistency proof leads from. It leaves out that of a full subtree. */
export function earlierRootIn(proof: Buffer[], oldSize: number, size: number): Buffer | undefined {
  const spans = consistencySpansOf(oldSize, size);
  if (spans[0].start === 0 || spans.length !== proof.length) return undefined;
  return rootOfPeaks(proof.filter((_, at) => (spans[at] as Span).start < oldSize));
}

/** A tree's root, from the roots of its full subtrees, smallest first. */
export const rootOfPeaks = ([smallest = EMPTY_ROOT, ...rest]: Buffer[]): Buffer =>
  rest.reduce((right, left) => nodeHashOf(left, right), smallest);

/** The root of all the leaves added so far, from one hash for each level. */
export class Frontier {
  private readonly peaks: Buffer[] = [];
  size = 0;

  /** That of the leaves before `leaf`, which are the left-hand siblings in its whole proof. */
  static before(leaf: number, treeSize: number, proof: Buffer[]): Frontier {
    const siblings = siblingsOf(leaf, { start: 0, end: treeSize });
    const frontier = new Frontier();
    frontier.peaks.push(...proof.filter((_, at) => (siblings[at] as Span).start < leaf).reverse());
    frontier.size = leaf;
    return frontier;
  }

  add(leafHash: Buffer): void {
    let hash = leafHash;
    for (let count = this.size; count % 2 === 1; count = Math.floor(count / 2))
      hash = nodeHashOf(this.peaks.pop() as Buffer, hash);
    this.peaks.push(hash);
    this.size += 1;
  }

  root(): Buffer {
    return rootOfPeaks(this.peaks.toReversed());
  }
}
