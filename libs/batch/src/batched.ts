import { childSpan, gauge, type Span, spanning } from '@handfast/telemetry';
import { Batcher, type BatchLimits } from './batcher.ts';

interface Waiting<Input, Output> {
  input: Input;
  resolve: (output: Output) => void;
  reject: (error: unknown) => void;
  span: Span | undefined;
}

export interface BatchedOptions<Input> extends BatchLimits<Input> {
  /**
   * Whether an error may be one item's fault, and left nothing done. Such a batch is run again in
   * halves until the bad item fails alone.
   */
  isItemFault?: (error: unknown) => boolean;
  /** Gives the queue a gauge, and each item a span in its own trace. */
  name?: string;
}

/**
 * Turns a function of many inputs into a function of one. `run` gives one output for each input, in
 * order. Runs never overlap, and each starts after all its callers asked, so no answer is stale.
 */
export function batched<Input, Output>(
  run: (inputs: Input[]) => Promise<Output[]>,
  { isItemFault, weigh, name, ...limits }: BatchedOptions<Input> = {},
): (input: Input) => Promise<Output> {
  async function settle(batch: Waiting<Input, Output>[]): Promise<void> {
    for (const { span } of batch) span?.setAttribute('handfast.batch.size', batch.length);
    try {
      const outputs = await run(batch.map(({ input }) => input));
      batch.forEach(({ resolve }, index) => resolve(outputs[index] as Output));
    } catch (error) {
      if (batch.length > 1 && isItemFault?.(error)) {
        const half = Math.ceil(batch.length / 2);
        await settle(batch.slice(0, half));
        await settle(batch.slice(half));
      } else {
        for (const { reject } of batch) reject(error);
      }
    }
  }
  const batcher = new Batcher(settle, { ...limits, weigh: ({ input }) => weigh?.(input) ?? 0 });
  if (name) {
    gauge('batch_queue', 'Items that wait for the next batch.', (result) =>
      result.observe(batcher.waiting, { queue: name }),
    );
  }
  return (input) => {
    const span = name ? childSpan(name) : undefined;
    return spanning(
      span,
      () => new Promise((resolve, reject) => batcher.add({ input, resolve, reject, span })),
    );
  };
}

/** `batched` for reads by key: each distinct key is loaded once, and gets all of its rows. */
export function batchedLookup<Row>(
  load: (keys: string[]) => Promise<Row[]>,
  keyOf: (row: Row) => string,
  options?: BatchedOptions<string>,
): (key: string) => Promise<Row[]> {
  return batched(async (keys: string[]) => {
    const rows = new Map(keys.map((key) => [key, [] as Row[]]));
    for (const row of await load([...rows.keys()])) rows.get(keyOf(row))?.push(row);
    return keys.map((key) => rows.get(key) ?? []);
  }, options);
}
