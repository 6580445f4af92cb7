export const PAUSE = Symbol('pause');

/**
 * Gives what `source` gives, and `PAUSE` whenever it has been silent for `patienceMs()`. A read
 * may be pending when the reader leaves, so `hangUp` must make the source end.
 */
export async function* withPauses<Item>(
  source: AsyncGenerator<Item>,
  patienceMs: () => number,
  hangUp: () => void,
): AsyncGenerator<Item | typeof PAUSE> {
  let reading: Promise<IteratorResult<Item>> | undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    for (;;) {
      reading ??= source.next();
      const paused = new Promise<typeof PAUSE>((resolve) => {
        // After a stall of our own, timers run before the bytes that came meanwhile are read.
        timer = setTimeout(() => setImmediate(resolve, PAUSE), patienceMs());
      });
      const step = await Promise.race([reading, paused]);
      clearTimeout(timer);
      if (step === PAUSE) yield PAUSE;
      else if (step.done) return;
      else {
        reading = undefined;
        yield step.value;
      }
    }
  } finally {
    clearTimeout(timer);
    hangUp();
  }
}
