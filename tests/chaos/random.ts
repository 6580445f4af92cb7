import { createHash } from 'node:crypto';

export type Random = ReturnType<typeof randomOf>;

/** A seed fixes the choices of a run. It cannot fix how they interleave. */
export function randomOf(seed: string) {
  let draws = 0;
  const draw = () => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE();
  return {
    pick: <Item>(items: readonly Item[]) => items[draw() % items.length],
    shuffled: <Item>(items: readonly Item[]) =>
      items
        .map((item) => ({ item, rank: draw() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ item }) => item),
  };
}
