import { expect, it } from 'vitest';
import { Capacity } from './capacity.ts';

it('refuses a connection past its quarter, but not a quiet one when the whole is full', () => {
  const shed: string[] = [];
  const capacity = new Capacity(4_000_000, (limit) => shed.push(limit));
  const asking = (connection) => () => capacity.reserve(connection, 0).free();
  const room = capacity.reserve('a', 1_000_000);
  expect(asking('a')).toThrow(/HANDFAST_MAX_RUNNING_SIZE/);
  for (const connection of 'bcdefg') capacity.take(connection, 1_000_000);
  expect(asking('quiet')).not.toThrow();
  room.free();
  expect(asking('a')).not.toThrow();
  expect(shed).toEqual(['HANDFAST_MAX_RUNNING_SIZE']);
});

it('counts what tasks grow by, and stops their growth at twice the share', () => {
  const capacity = new Capacity(4_000_000, () => {});
  const [small, ...rooms] = Array.from({ length: 4 }, () => capacity.take('a', 100));
  expect(rooms.map((room) => room.growTo(1_200_000))).toEqual([true, true, false]);
  expect(small.growTo(200)).toBe(true);
  expect(() => capacity.reserve('a', 0)).toThrow(/HANDFAST_MAX_RUNNING_SIZE/);
});
