import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { batched, batchedLookup } from './batched.ts';

const doubling = () => vi.fn(async (numbers) => numbers.map((number) => number * 2));
const batchesOf = (run) => run.mock.calls.map(([batch]) => batch);

describe('batched', () => {
  it('runs the calls of one turn together, and gives each its own output', async () => {
    const run = doubling();
    expect(await Promise.all([1, 2, 3].map(batched(run)))).toEqual([2, 4, 6]);
    expect(run).toHaveBeenCalledOnce();
  });

  it('gathers the calls made during a run into the next one', async () => {
    let finish;
    const run = doubling().mockReturnValueOnce(new Promise((resolve) => (finish = resolve)));
    const double = batched(run);
    const calls = [];
    for (const number of [1, 2, 3]) {
      calls.push(double(number));
      await nextTurn();
    }
    expect(batchesOf(run)).toEqual([[1]]);
    finish([2]);
    expect(await Promise.all(calls)).toEqual([2, 4, 6]);
    expect(batchesOf(run)).toEqual([[1], [2, 3]]);
  });

  it('gathers the calls of later turns too, when told to wait', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const run = doubling();
    const double = batched(run, { gatherMs: 5 });
    const first = double(1);
    await nextTurn();
    const second = double(2);
    vi.advanceTimersByTime(5);
    expect(await Promise.all([first, second])).toEqual([2, 4]);
    expect(batchesOf(run)).toEqual([[1, 2]]);
  });

  it.each([
    [{ maxItems: 2 }, [[1, 2], [9, 3], [1]]],
    [{ maxWeight: 4, weigh: (number) => number }, [[1, 2], [9], [3, 1]]],
  ])('keeps to the limits %j', async (limits, batches) => {
    const run = doubling();
    await Promise.all([1, 2, 9, 3, 1].map(batched(run, limits)));
    expect(batchesOf(run)).toEqual(batches);
  });

  it('fails bad items alone, and does each good one once, in order', async () => {
    const done = [];
    const save = batched(
      async (numbers) => {
        if (numbers.some((number) => number < 0)) throw new RangeError('negative');
        done.push(...numbers);
        return numbers;
      },
      { isItemFault: (error) => error instanceof RangeError },
    );
    const results = await Promise.all([1, -2, 3, 4, -5].map((n) => save(n).catch(() => 'bad')));
    expect(results).toEqual([1, 'bad', 3, 4, 'bad']);
    expect(done).toEqual([1, 3, 4]);
  });

  it('does not repeat a batch after any other error, and carries on', async () => {
    const run = doubling().mockRejectedValueOnce(new Error('away'));
    const double = batched(run, { isItemFault: (error) => error instanceof RangeError });
    const results = await Promise.allSettled([1, 2].map(double));
    expect(results.map(({ reason }) => reason.message)).toEqual(['away', 'away']);
    expect(await double(3)).toBe(6);
    expect(batchesOf(run)).toEqual([[1, 2], [3]]);
  });
});

describe('batchedLookup', () => {
  it('loads each key once, and gives every caller its rows', async () => {
    const load = vi.fn(async () => ['ant', 'bee', 'ape']);
    const lookup = batchedLookup(load, (word) => word[0]);
    const rows = await Promise.all(['a', 'b', 'a', 'c'].map(lookup));
    expect(rows).toEqual([['ant', 'ape'], ['bee'], ['ant', 'ape'], []]);
    expect(batchesOf(load)).toEqual([['a', 'b', 'c']]);
  });
});
