import pMap from 'p-map';
import type { Progress } from '../output/progress.ts';

const REQUESTS_AT_ONCE = 8;
/** For what the gateway commits in batches, or answers only when earlier allows have lapsed. */
export const MANY_AT_ONCE = 64;

export type ProgressOf = (label: string, total: number) => Progress;

export async function inParallel<Item>(
  items: Iterable<Item>,
  work: (item: Item) => Promise<void>,
  { atOnce = REQUESTS_AT_ONCE, progress }: { atOnce?: number; progress?: Progress } = {},
): Promise<void> {
  const counted = (item: Item): Promise<void> => work(item).then(() => progress?.advance(1));
  await pMap(items, counted, { concurrency: atOnce }).finally(() => progress?.end());
}
