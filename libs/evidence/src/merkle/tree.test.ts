import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { InclusionChecker, isConsistent } from './proofs.ts';
import { tilesFor, Tree } from './tree.ts';

// RFC 9162 §2.1, as plainly as it is written there.
const sha = (...parts) => createHash('sha256').update(Buffer.concat(parts)).digest();
const splitOf = (size) => 2 ** Math.ceil(Math.log2(size) - 1);
const halves = (leaves) => [
  leaves.slice(0, splitOf(leaves.length)),
  leaves.slice(splitOf(leaves.length)),
];

function rootOf(leaves) {
  if (leaves.length < 2) return leaves[0] ?? sha();
  return sha(Buffer.of(1), ...halves(leaves).map(rootOf));
}

function pathOf(index, leaves) {
  if (leaves.length === 1) return [];
  const [left, right] = halves(leaves);
  return index < left.length
    ? [...pathOf(index, left), rootOf(right)]
    : [...pathOf(index - left.length, right), rootOf(left)];
}

function subproofOf(size, leaves, isWhole = true) {
  if (size === leaves.length) return isWhole ? [] : [rootOf(leaves)];
  const [left, right] = halves(leaves);
  return size <= left.length
    ? [...subproofOf(size, left, isWhole), rootOf(right)]
    : [...subproofOf(size - left.length, right, false), rootOf(left)];
}

const leavesOf = (size) => Array.from({ length: size }, (_, at) => sha(Buffer.from(`\0${at}`)));
const hex = (hashes) => Buffer.concat(hashes).toString('hex');
const OTHER = sha(Buffer.from('other'));
const spoilt = (proof) => [...proof.map((_, at) => proof.with(at, OTHER)), [...proof, OTHER]];

it('agrees with the RFC on every root and proof of every tree of up to 48 leaves', () => {
  expect(new Tree(0).root()).toEqual(rootOf([]));
  for (let size = 1; size <= 48; size += 1) {
    const [leaves, tree] = [leavesOf(size), new Tree(0)];
    tree.append(leaves);
    const head = { size, root: rootOf(leaves) };
    expect(tree.root()).toEqual(head.root);

    for (const [index, leaf] of leaves.entries()) {
      const [path, growth] = [pathOf(index, leaves), subproofOf(index + 1, leaves)];
      expect(hex(tree.inclusionProof(index))).toBe(hex(path));
      expect(hex(tree.consistencyProof(index + 1))).toBe(hex(growth));

      const earlier = { size: index + 1, root: rootOf(leaves.slice(0, index + 1)) };
      const includes = (proof, hash = leaf) => new InclusionChecker(head).check(index, hash, proof);
      const follows = (proof, old = earlier) => isConsistent(old, head, proof);
      expect([includes(path), follows(growth)]).toEqual([true, true]);
      expect([
        includes(path, OTHER),
        follows(growth, { ...earlier, root: OTHER }),
        ...spoilt(path).map((proof) => includes(proof)),
        ...spoilt(growth).map((proof) => follows(proof)),
      ]).not.toContain(true);
    }
  }
});

it.each([255, 256, 257, 513, 65_537])('does so from a few stored tiles, at %i leaves', (size) => {
  const leaves = leavesOf(size);
  const stored = new Map();
  const load = (at, wanted = []) =>
    new Tree(
      at,
      tilesFor(at, wanted).flatMap(({ level, index }) => stored.get(`${level} ${index}`) ?? []),
    );
  for (let at = 0; at < size; at += 200) {
    for (const tile of load(at).append(leaves.slice(at, at + 200)))
      stored.set(`${tile.level} ${tile.index}`, tile);
  }
  for (const index of [0, 254, size - 1]) {
    const tree = load(size, [index]);
    expect(hex(tree.inclusionProof(index))).toBe(hex(pathOf(index, leaves)));
    expect(hex(tree.consistencyProof(index + 1))).toBe(hex(subproofOf(index + 1, leaves)));
  }
});
