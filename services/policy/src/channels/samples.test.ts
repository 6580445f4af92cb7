import { expect, it } from 'vitest';
import { Samples } from './samples.ts';

it("admits ten in any minute, and one asker's do not count against another", () => {
  const samples = new Samples();
  for (let second = 0; second < 10; second += 1) samples.admit(['finance'], second * 1_000);
  expect(() => samples.admit(['finance'], 15_000)).toThrow('Try again in 45 s.');
  samples.admit(undefined, 15_000);
  samples.admit(['finance'], 60_000);
  expect(() => samples.admit(['finance'], 60_000)).toThrow('Try again in 1 s.');
});
