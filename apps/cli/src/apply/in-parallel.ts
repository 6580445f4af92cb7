const REQUESTS_AT_ONCE = 8;

/** `Promise.all`, a few at a time. */
export async function inParallel<Item>(
  items: Iterable<Item>,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const queue = [...items].values();
  async function drain(): Promise<void> {
    for (const item of queue) await work(item);
  }
  await Promise.all(Array.from({ length: REQUESTS_AT_ONCE }, drain));
}
