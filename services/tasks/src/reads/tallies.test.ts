import { expect, it } from 'vitest';
import { MAX_TALLIES, Tallies } from './tallies.ts';

it('keeps the address of a reader who comes after a crowd of user agents', () => {
  const tallies = new Tallies();
  const first = tallies.of({ address: '192.0.2.1', userAgent: '0' }, 0);
  for (let n = 0; n < 1_000; n += 1) tallies.of({ address: '192.0.2.1', userAgent: `${n}` }, 0);
  tallies.of({ address: '192.0.2.2', userAgent: 'late' }, 0);

  expect(tallies.of({ address: '192.0.2.1', userAgent: '0' }, 0)).toBe(first);
  expect([...tallies.values()].slice(MAX_TALLIES.whole).map(({ client }) => client)).toEqual([
    { address: '192.0.2.1' },
    { address: '192.0.2.2' },
  ]);
});

it('counts the reads of too many addresses together', () => {
  const tallies = new Tallies();
  for (let n = 0; n < 1_000; n += 1) tallies.of({ address: `2001:db8::${n}` }, 0).add([], 0);
  const counts = [...tallies.values()].map(({ tally }) => tally.take(0).count);
  expect(counts).toEqual([...Array(MAX_TALLIES.byAddress).fill(1), 1_000 - MAX_TALLIES.byAddress]);
});
