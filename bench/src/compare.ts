import { measure, type Plan } from './measure.ts';
import { rowsOf, summaryOf } from './report.ts';
import { aligned } from './table.ts';
import type { Target } from './targets/target.ts';

/** The second target's throughput against the first's, in alternating rounds. */
export async function compare(
  targets: [Target, Target],
  plan: Plan,
  signal: AbortSignal,
): Promise<{ report: object; table: string }> {
  const rounds = (await measure(targets, plan, signal)).filter((one) => one.case === 'concurrent');
  const summaries = targets.map(({ name }) =>
    summaryOf(rounds.filter((one) => one.target === name)),
  );
  const cases = Object.fromEntries(summaries.map((summary, at) => [targets[at]?.name, summary]));
  const [first = NaN, second = NaN] = summaries.map(({ callsPerSecond }) => callsPerSecond.median);
  const title = `${plan.cases.concurrent.connections} connections`;
  return {
    report: { ratio: second / first, cases },
    table: aligned(rowsOf(title, cases, targets[0].name)).join('\n'),
  };
}
