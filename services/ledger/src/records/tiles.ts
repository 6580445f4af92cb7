import type { Database } from '@handfast/event-log';
import { type Tile, tilesFor, Tree } from '@handfast/evidence';
import { sql } from 'kysely';
import type { Tables } from '../migrations.ts';
import { assertProvable } from './archived.ts';

/** The tree as it was at `size`, with what it takes to prove `leaves`. */
export async function loadTree(
  db: Database<Tables>,
  size: number,
  leaves: number[] = [],
): Promise<Tree> {
  const ids = tilesFor(size, leaves);
  const { rows } = await sql<Tile>`
    select level, index, hashes from unnest(
      ${ids.map(({ level }) => level)}::int[], ${ids.map(({ index }) => index)}::bigint[]
    ) as wanted (level, index) join tiles using (level, index)`.execute(db);
  return new Tree(size, rows);
}

export async function growTree(
  tx: Database<Tables>,
  size: number,
  leafHashes: Buffer[],
): Promise<void> {
  const changed = (await loadTree(tx, size)).append(leafHashes);
  await tx
    .insertInto('tiles')
    .values(changed)
    .onConflict((conflict) =>
      conflict.columns(['level', 'index']).doUpdateSet({ hashes: sql`excluded.hashes` }),
    )
    .execute();
}

/** The proof from `oldSize`, and the root that the tree had then. */
export async function proveGrowth(
  db: Database<Tables>,
  oldSize: number,
  size: number,
): Promise<{ oldRoot: Buffer; root: Buffer; proof: Buffer[] }> {
  const [old, tree] = await Promise.all([
    loadTree(db, oldSize),
    loadTree(db, size, oldSize > 0 ? [oldSize - 1] : []),
  ]);
  try {
    return { oldRoot: old.root(), root: tree.root(), proof: tree.consistencyProof(oldSize) };
  } catch (error) {
    if (error instanceof RangeError) await assertProvable(db, oldSize);
    throw error;
  }
}
