import pMap from 'p-map';

const REQUESTS_AT_ONCE = 8;

export async function inParallel<Item>(
  items: Iterable<Item>,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  await pMap(items, work, { concurrency: REQUESTS_AT_ONCE });
}
