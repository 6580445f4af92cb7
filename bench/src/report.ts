import { type Figures, MESSAGE_BYTES } from './load.ts';
import type { CaseName, Plan, Round } from './measure.ts';
import { type Spread, spreadOf } from './statistics.ts';
import { aligned } from './table.ts';

type TargetName = 'handfast' | 'realistic' | 'baseline' | 'direct';

export type Summary = Record<keyof Figures, Spread>;

interface Extras {
  /** In Postgres, with indexes. */
  bytesPerCall: number;
  chunksPerSecond: Spread;
}

export interface Report extends Extras {
  /** Handfast's median calls per second over the baseline's, on concurrent connections. */
  throughputRatio: number;
  /** Handfast's median p50 over the baseline's, one call at a time. */
  latencyRatio: number;
  /** As `throughputRatio`, for calls under the rules that a company would set. */
  realisticRatio: number;
  /** Chunks of streams a second, over plain calls a second. */
  streamRatio: number;
  cases: Record<CaseName, Record<TargetName, Summary>>;
  plan: Plan & { messageBytes: number };
}

export function summaryOf(rounds: Round[]): Summary {
  const across = (figure: keyof Figures): Spread => spreadOf(rounds.map((round) => round[figure]));
  return {
    calls: across('calls'),
    callsPerSecond: across('callsPerSecond'),
    p50Ms: across('p50Ms'),
    p99Ms: across('p99Ms'),
    catchUpMs: across('catchUpMs'),
  };
}

export function reportOf(rounds: Round[], plan: Plan, extras: Extras): Report {
  const caseOf = (name: CaseName): Record<TargetName, Summary> => {
    const of = (target: TargetName): Summary =>
      summaryOf(rounds.filter((round) => round.case === name && round.target === target));
    return {
      handfast: of('handfast'),
      realistic: of('realistic'),
      baseline: of('baseline'),
      direct: of('direct'),
    };
  };
  const [concurrent, sequential] = [caseOf('concurrent'), caseOf('sequential')];
  const rateOf = (target: TargetName): number => concurrent[target].callsPerSecond.median;
  return {
    throughputRatio: rateOf('handfast') / rateOf('baseline'),
    latencyRatio: sequential.handfast.p50Ms.median / sequential.baseline.p50Ms.median,
    realisticRatio: rateOf('realistic') / rateOf('baseline'),
    streamRatio: extras.chunksPerSecond.median / rateOf('handfast'),
    ...extras,
    cases: { concurrent, sequential },
    plan: { ...plan, messageBytes: MESSAGE_BYTES },
  };
}

function cell({ median, min, max }: Spread, digits: number): string {
  return `${median.toFixed(digits)} (${min.toFixed(digits)}-${max.toFixed(digits)})`;
}

export function rowsOf(
  title: string,
  targets: Record<string, Summary>,
  against: string,
): string[][] {
  return [
    [title, 'calls/s', `vs ${against}`, 'p50 ms', 'p99 ms', 'catch-up ms'],
    ...Object.entries(targets).map(([name, { callsPerSecond, p50Ms, p99Ms, catchUpMs }]) => [
      `  ${name}`,
      cell(callsPerSecond, 0),
      (callsPerSecond.median / (targets[against]?.callsPerSecond.median ?? NaN)).toFixed(2),
      cell(p50Ms, 1),
      cell(p99Ms, 1),
      catchUpMs.max >= 1 ? cell(catchUpMs, 0) : '',
    ]),
    [],
  ];
}

export function tableOf(report: Report): string {
  const { throughputRatio, latencyRatio, streamRatio, cases, plan } = report;
  const concurrent = `${plan.cases.concurrent.connections} connections`;
  return [
    `Median (lowest-highest) of ${plan.rounds} rounds, ${plan.messageBytes}-byte messages. Calls/s include the catch-up.`,
    '',
    ...aligned([
      ...rowsOf(concurrent, cases.concurrent, 'baseline'),
      ...rowsOf('One call at a time', cases.sequential, 'baseline'),
    ]),
    `At ${concurrent}, Handfast carries ${throughputRatio.toFixed(2)} times the baseline's calls.`,
    `One call at a time, its p50 is ${latencyRatio.toFixed(2)} times the baseline's.`,
    `Streams carry ${cell(report.chunksPerSecond, 0)} chunks a second, ${streamRatio.toFixed(1)} times its calls.`,
    `A call stores ${report.bytesPerCall} bytes.`,
  ].join('\n');
}
