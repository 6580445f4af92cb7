import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Pace } from './pace.ts';

let pace: Pace;
beforeEach(() => {
  vi.useFakeTimers();
  pace = new Pace((caller) => caller === 'stranger');
});
afterEach(() => void vi.useRealTimers());

/** Asks for turns, and gives the ends of those that have begun. The list grows as more begin. */
async function ask(caller: string, count: number, bytes = 0) {
  const ends: (() => void)[] = [];
  for (let index = 0; index < count; index += 1)
    void pace.turn(caller, bytes).then((end) => ends.push(end));
  await vi.advanceTimersByTimeAsync(0);
  return ends;
}

it('narrows a busy caller while a quiet one is about, who never waits', async () => {
  const busy = await ask('busy', 1_000);
  expect(busy).toHaveLength(256);
  const [endQuiet] = await ask('quiet', 1);
  endQuiet();
  for (const end of busy.splice(0)) end();
  await vi.advanceTimersByTimeAsync(10_000);
  expect(busy).toHaveLength(12);
  for (const end of busy.splice(0)) end();
  await vi.advanceTimersByTimeAsync(0);
  expect(busy).toHaveLength(256);
});

it('leaves each of several busy callers enough for a batch', async () => {
  pace.see('quiet');
  const busy = [await ask('first', 100), await ask('second', 100), await ask('third', 100)];
  expect(busy.map((ends) => ends.length)).toEqual([12, 12, 12]);
});

it('slows nobody for a stranger', async () => {
  (await ask('stranger', 1))[0]();
  expect(await ask('busy', 1_000)).toHaveLength(256);
});

it('takes large work singly, and rests after it only in company', async () => {
  const large = await ask('busy', 3, 9e6);
  await vi.advanceTimersByTimeAsync(100);
  expect(large).toHaveLength(1);
  large[0]();
  await vi.advanceTimersByTimeAsync(100);
  expect(large).toHaveLength(2);
  pace.see('quiet');
  large[1]();
  await vi.advanceTimersByTimeAsync(199);
  expect(large).toHaveLength(2);
  await vi.advanceTimersByTimeAsync(1);
  expect(large).toHaveLength(3);
});

it('counts a turn that is ended twice only once', async () => {
  const busy = await ask('busy', 300);
  busy[0]();
  busy[0]();
  await vi.advanceTimersByTimeAsync(0);
  expect(busy).toHaveLength(257);
});
