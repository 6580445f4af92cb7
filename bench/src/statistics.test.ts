import { expect, it } from 'vitest';
import { percentile, spreadOf } from './statistics.ts';

it.each([
  [[7], 99, 7],
  [[100, 9, 20], 50, 20],
  [[4, 1, 3, 2], 50, 2.5],
  [[10, 20, 30, 40, 50], 90, 46],
])('finds in %j that percentile %d is %d', (values, percent, expected) => {
  expect(percentile(values, percent)).toBeCloseTo(expected);
});

it('refuses to make a figure from no values', () => {
  expect(() => spreadOf([])).toThrow(RangeError);
});

it('shows an outlier in the spread and not in the median', () => {
  expect(spreadOf([610, 40, 600, 590, 620])).toEqual({ median: 600, min: 40, max: 620 });
});
