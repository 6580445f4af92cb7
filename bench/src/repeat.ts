/** Does `work` for each number from `first` up to `end`, several at a time. */
export async function repeat<Result>(
  [first, end]: [number, number],
  work: (index: number) => Promise<Result>,
  atOnce = 16,
): Promise<Result[]> {
  const results: Result[] = [];
  let next = first;
  const loops = Array.from({ length: atOnce }, async () => {
    for (let index; (index = next++) < end;) results[index - first] = await work(index);
  });
  await Promise.all(loops);
  return results;
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}
