import {
  consistencySpansOf,
  EMPTY_ROOT,
  HASH_BYTES,
  nodeHashOf,
  siblingsOf,
  type Span,
  splitOf,
} from './hashes.ts';

/** As in c2sp.org/tlog-tiles: one tile stands for eight levels of the tree. */
export const TILE_WIDTH = 256;

export interface TileId {
  level: number;
  index: number;
}

/** Level 0 holds leaf hashes. Each higher level holds the roots of the full tiles below it. */
export interface Tile extends TileId {
  hashes: Buffer;
}

const keyOf = ({ level, index }: TileId): string => `${level} ${index}`;

function tileOver(leaf: number, level: number): TileId {
  return { level, index: Math.floor(leaf / TILE_WIDTH ** (level + 1)) };
}

/** The tiles needed to prove `leaves` in a tree of `size`, to find its root, and to add to it. */
export function tilesFor(size: number, leaves: number[] = []): TileId[] {
  const tiles = new Map<string, TileId>();
  for (let level = 0; TILE_WIDTH ** level <= size; level += 1) {
    for (const leaf of [size, ...leaves]) {
      const tile = tileOver(leaf, level);
      tiles.set(keyOf(tile), tile);
    }
  }
  return [...tiles.values()];
}

/** Where a log of `size` serves a tile, best first: a partial one may go once it has been filled. */
export function tilePathsOf({ level, index }: TileId, size: number): string[] {
  const width = Math.floor(size / TILE_WIDTH ** level) - index * TILE_WIDTH;
  const digits = `${index}`.padStart(Math.ceil(`${index}`.length / 3) * 3, '0');
  const full = `tile/${level}/${digits.replace(/\d{3}(?!$)/g, 'x$&/')}`;
  if (width <= 0) return [];
  return width < TILE_WIDTH ? [`${full}.p/${width}`, full] : [full];
}

/** A Merkle tree, of which only some tiles are at hand. They may come from a later, larger tree. */
export class Tree {
  private readonly tiles: Map<string, Tile>;
  private readonly computed = new Map<string, Buffer>();

  constructor(
    public size: number,
    tiles: Tile[] = [],
  ) {
    this.tiles = new Map(tiles.map((tile) => [keyOf(tile), tile]));
  }

  root(): Buffer {
    return this.size === 0 ? EMPTY_ROOT : this.hashOf({ start: 0, end: this.size });
  }

  /** The tiles that are not yet full, as they are at this size. They are all that `append` needs. */
  edge(): Tile[] {
    return tilesFor(this.size).flatMap((id) => {
      const held = Math.floor(this.size / TILE_WIDTH ** id.level) % TILE_WIDTH;
      return held > 0 ? { ...id, hashes: this.read(id, 0, held) } : [];
    });
  }

  /** Adds leaves, and gives the tiles that changed. */
  append(leafHashes: Buffer[]): Tile[] {
    const changed: Tile[] = [];
    let added = leafHashes;
    for (let level = 0; added.length > 0; level += 1) {
      const first = Math.floor(this.size / TILE_WIDTH ** level);
      const roots: Buffer[] = [];
      for (let done = 0; done < added.length;) {
        const id = { level, index: Math.floor((first + done) / TILE_WIDTH) };
        const held = (first + done) % TILE_WIDTH;
        const taken = added.slice(done, done + TILE_WIDTH - held);
        const before = held > 0 ? [this.read(id, 0, held)] : [];
        const tile = { ...id, hashes: Buffer.concat([...before, ...taken]) };
        this.tiles.set(keyOf(id), tile);
        changed.push(tile);
        if (held + taken.length === TILE_WIDTH) roots.push(rootOfTile(tile.hashes));
        done += taken.length;
      }
      added = roots;
    }
    this.size += leafHashes.length;
    return changed;
  }

  /**
   * RFC 9162 §2.1.3.1. For one who has checked the earlier leaf `proven`, the proof stops at the
   * first node that was in that leaf's proof.
   */
  inclusionProof(leaf: number, proven = -1): Buffer[] {
    const siblings = siblingsOf(leaf, { start: 0, end: this.size });
    const joins = siblings.findIndex(({ start, end }) => start <= proven && proven < end);
    return siblings.slice(0, joins < 0 ? undefined : joins).map((span) => this.hashOf(span));
  }

  /** RFC 9162 §2.1.4.1. It needs the tiles of the old tree's last leaf. */
  consistencyProof(oldSize: number): Buffer[] {
    if (oldSize === 0 || oldSize === this.size) return [];
    const spans = consistencySpansOf(oldSize, this.size);
    return spans.slice(spans[0].start === 0 ? 1 : 0).map((span) => this.hashOf(span));
  }

  private hashOf({ start, end }: Span): Buffer {
    const width = end - start;
    const level = Math.round(Math.log2(width) / Math.log2(TILE_WIDTH));
    if (TILE_WIDTH ** level === width)
      return this.read(tileOver(start, level), (start / width) % TILE_WIDTH, 1);

    const key = `${start} ${end}`;
    let hash = this.computed.get(key);
    if (!hash) {
      const split = splitOf({ start, end });
      hash = nodeHashOf(this.hashOf({ start, end: split }), this.hashOf({ start: split, end }));
      this.computed.set(key, hash);
    }
    return hash;
  }

  private read(id: TileId, first: number, count: number): Buffer {
    const [from, to] = [first * HASH_BYTES, (first + count) * HASH_BYTES];
    const hashes = this.tiles.get(keyOf(id))?.hashes;
    if (!hashes || hashes.length < to) throw new RangeError(`Tile ${keyOf(id)} is not at hand.`);
    return hashes.subarray(from, to);
  }
}

function rootOfTile(hashes: Buffer): Buffer {
  if (hashes.length === HASH_BYTES) return hashes;
  const half = hashes.length / 2;
  return nodeHashOf(rootOfTile(hashes.subarray(0, half)), rootOfTile(hashes.subarray(half)));
}
