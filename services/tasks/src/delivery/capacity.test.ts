import { expect, it } from 'vitest';
import { Capacity } from './capacity.ts';

it('refuses a connection past its share, and all past the whole', () => {
  const shed: string[] = [];
  const capacity = new Capacity(4_000_000, (limit) => shed.push(limit));
  const asking = (connection) => () => capacity.assertRoom(connection);
  const free = capacity.take('a', 1_000_000);
  expect(asking('a')).toThrow(/HANDFAST_MAX_RUNNING_SIZE/);
  expect(asking('e')).not.toThrow();
  for (const connection of 'bcd') capacity.take(connection, 1_000_000);
  expect(asking('e')).toThrow(/HANDFAST_MAX_RUNNING_SIZE/);
  free();
  expect(asking('a')).not.toThrow();
  expect(shed).toEqual(['HANDFAST_MAX_RUNNING_SIZE', 'HANDFAST_MAX_RUNNING_SIZE']);
});
