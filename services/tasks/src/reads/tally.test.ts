import { expect, it } from 'vitest';
import { MAX_NAMED, Tally } from './tally.ts';

function minuteOf(idsAt: (tick: number) => string[]) {
  const tally = new Tally(0);
  return Array.from({ length: 601 }, (_, tick) => {
    tally.add(idsAt(tick), tick * 100);
    return tally.take(tick * 100) ?? [];
  }).flat();
}

it('reports the first read at once, and a minute of polling as one count', () => {
  expect(minuteOf(() => ['a'])).toEqual([
    { count: 1, since: '1970-01-01T00:00:00.000Z', taskIds: ['a'] },
    { count: 600, since: '1970-01-01T00:00:00.100Z', taskIds: [] },
  ]);
});

it('names each task once, in few reports', () => {
  const reports = minuteOf((tick) => ['a', `${tick}`]);
  expect(reports).toHaveLength(13);
  expect(reports.flatMap(({ taskIds }) => taskIds)).toHaveLength(602);
});

it('counts the tasks past its limit', () => {
  const reports = minuteOf((tick) => Array.from({ length: 100 }, (_, at) => `${tick}.${at}`));
  expect(reports.flatMap(({ taskIds }) => taskIds)).toHaveLength(MAX_NAMED);
  expect(reports.reduce((sum, { unnamed = 0 }) => sum + unnamed, 0)).toBe(60_100 - MAX_NAMED);
});
