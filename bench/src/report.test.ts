import { expect, it } from 'vitest';
import { PLANS, type Round } from './measure.ts';
import { reportOf, tableOf } from './report.ts';

function rounds(name: Round['case'], target: Round['target'], rates: number[], p50Ms: number) {
  const rest = { case: name, target, calls: 100, p50Ms, p99Ms: 99, catchUpMs: 12 };
  return rates.map((callsPerSecond) => ({ callsPerSecond, ...rest }));
}

const report = reportOf(
  [
    ...rounds('concurrent', 'handfast', [1_300, 300, 1_200], 50),
    ...rounds('concurrent', 'baseline', [500, 400, 900], 120),
    ...rounds('concurrent', 'realistic', [700, 750, 800], 80),
    ...rounds('sequential', 'realistic', [100, 100, 100], 9),
    ...rounds('concurrent', 'direct', [9_000, 9_000, 9_000], 7),
    ...rounds('sequential', 'handfast', [200, 200, 200], 4.5),
    ...rounds('sequential', 'baseline', [300, 300, 300], 3),
    ...rounds('sequential', 'direct', [5_000, 5_000, 5_000], 0.2),
  ],
  PLANS.quick,
  { bytesPerCall: 9_000, chunksPerSecond: { median: 6_000, min: 1, max: 9_000 } },
);

it('takes each ratio from the medians of its own case', () => {
  expect(report).toMatchObject({
    throughputRatio: 2.4,
    latencyRatio: 1.5,
    realisticRatio: 1.5,
    streamRatio: 5,
  });
});

it('prints the median, the spread and the ratio', () => {
  expect(tableOf(report)).toMatch(/handfast +1200 \(300-1300\) +2\.40 +50\.0 /);
});
