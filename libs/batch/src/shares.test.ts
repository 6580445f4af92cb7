import { expect, it } from 'vitest';
import { Shares } from './shares.ts';

function fill(shares: Shares, holder: string) {
  const holdings = [];
  while (shares.hasRoom(holder)) holdings.push(shares.hold(holder, 1));
  return holdings;
}

it('gives one holder the whole limit, and each after it less of the reserve', () => {
  const shares = new Shares(4_096);
  const [first, ...later] = ['a', 'b', 'c'].map((holder) => fill(shares, holder));
  expect([first, ...later].map(({ length }) => length)).toEqual([4_096, 820, 164]);
  for (const holding of first) holding.resize(0);
  expect([shares.total, shares.hasRoom('b')]).toEqual([984, true]);
});

it('has room for one who holds nothing, however many have taken all that they can', () => {
  const shares = new Shares(4_096);
  for (let holder = 0; holder < 1_000; holder += 1) fill(shares, `${holder}`);
  expect([shares.hasRoom('0'), shares.hasRoom('quiet')]).toEqual([false, true]);
  for (let holder = 1_000; holder < 5_000; holder += 1) fill(shares, `${holder}`);
  expect(shares.total).toBeLessThan(4_096 * 2.5);
});

it('keeps a holder to its part', () => {
  const shares = new Shares(100, (holder) => (holder === 'stranger' ? 1 / 4 : 1));
  expect(fill(shares, 'stranger')).toHaveLength(25);
});

it('lets one holding grow past the limit, but not two', () => {
  const shares = new Shares(100);
  const [large, small] = [shares.hold('a', 120), shares.hold('a', 1)];
  expect([large.fits(), small.fits(), small.fits(2)]).toEqual([true, false, true]);
});
