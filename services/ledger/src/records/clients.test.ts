import { expect, it } from 'vitest';
import { newestOf } from './clients.ts';

const at = (position) => ({ position, time: new Date(position * 1_000).toISOString() });
const log = (positions, reached?) => ({
  found: positions.map((position) => ({ id: `${position}`, ...at(position) })),
  reached: reached ? at(reached) : null,
});

it('merges two logs by time, and goes on from the first match that it left', () => {
  expect(newestOf([log([9, 5, 1]), log([7, 3])], 3)).toEqual({
    ids: ['9', '7', '5'],
    places: [2, 4],
  });
  expect(newestOf([log([1]), log([3])], 3)).toEqual({ ids: ['3', '1'], places: [null, null] });
});

it('holds a match back until the other log has been searched as far', () => {
  expect(newestOf([log([], 50), log([70, 30])], 5)).toEqual({ ids: ['70'], places: [50, 31] });
});
