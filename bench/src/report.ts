import { availableParallelism, cpus, platform, totalmem } from 'node:os';
import { type Figures, MESSAGE_BYTES } from './load.ts';
import type { CaseName, Plan, Round } from './measure.ts';
import { type Spread, spreadOf } from './statistics.ts';
import type { TargetName } from './targets/target.ts';

type Summary = Record<keyof Figures, Spread>;

export interface Report {
  /** Handfast's median calls per second over the baseline's, on concurrent connections. */
  throughputRatio: number;
  /** Handfast's median p50 over the baseline's, one call at a time. */
  latencyRatio: number;
  cases: Record<CaseName, Record<TargetName, Summary>>;
  plan: Plan & { messageBytes: number };
  machine: { cpu: string; cores: number; memoryGiB: number; platform: string; node: string };
}

function summaryOf(rounds: Round[]): Summary {
  const across = (figure: keyof Figures): Spread => spreadOf(rounds.map((round) => round[figure]));
  return {
    calls: across('calls'),
    callsPerSecond: across('callsPerSecond'),
    p50Ms: across('p50Ms'),
    p99Ms: across('p99Ms'),
    catchUpMs: across('catchUpMs'),
  };
}

export function reportOf(rounds: Round[], plan: Plan): Report {
  const caseOf = (name: CaseName): Record<TargetName, Summary> => {
    const of = (target: TargetName): Summary =>
      summaryOf(rounds.filter((round) => round.case === name && round.target === target));
    return { handfast: of('handfast'), baseline: of('baseline'), direct: of('direct') };
  };
  const [concurrent, sequential] = [caseOf('concurrent'), caseOf('sequential')];
  return {
    throughputRatio:
      concurrent.handfast.callsPerSecond.median / concurrent.baseline.callsPerSecond.median,
    latencyRatio: sequential.handfast.p50Ms.median / sequential.baseline.p50Ms.median,
    cases: { concurrent, sequential },
    plan: { ...plan, messageBytes: MESSAGE_BYTES },
    machine: {
      cpu: cpus()[0]?.model ?? 'unknown CPU',
      cores: availableParallelism(),
      memoryGiB: Math.round(totalmem() / 2 ** 30),
      platform: `${platform()} ${process.arch}`,
      node: process.version,
    },
  };
}

function cell({ median, min, max }: Spread, digits: number): string {
  return `${median.toFixed(digits)} (${min.toFixed(digits)}-${max.toFixed(digits)})`;
}

function rowsOf(title: string, targets: Record<TargetName, Summary>): string[][] {
  return [
    [title, 'calls/s', 'vs baseline', 'p50 ms', 'p99 ms', 'ledger wait ms'],
    ...Object.entries(targets).map(([name, { callsPerSecond, p50Ms, p99Ms, catchUpMs }]) => [
      `  ${name}`,
      cell(callsPerSecond, 0),
      (callsPerSecond.median / targets.baseline.callsPerSecond.median).toFixed(2),
      cell(p50Ms, 1),
      cell(p99Ms, 1),
      name === 'handfast' ? cell(catchUpMs, 0) : '',
    ]),
    [],
  ];
}

function aligned(rows: string[][]): string[] {
  const width = (column: number): number =>
    Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((text, column) => text.padEnd(width(column)))
      .join('  ')
      .trimEnd(),
  );
}

export function tableOf({ throughputRatio, latencyRatio, cases, plan, machine }: Report): string {
  const concurrent = `${plan.cases.concurrent.connections} connections`;
  return [
    `${machine.cpu}, ${machine.cores} cores, ${machine.memoryGiB} GiB, ${machine.platform}, Node ${machine.node}`,
    `Median (lowest-highest) of ${plan.rounds} rounds, ${plan.messageBytes}-byte messages. Calls/s include the ledger wait.`,
    '',
    ...aligned([
      ...rowsOf(concurrent, cases.concurrent),
      ...rowsOf('One call at a time', cases.sequential),
    ]),
    `At ${concurrent}, Handfast carries ${throughputRatio.toFixed(2)} times the baseline's calls.`,
    `One call at a time, its p50 is ${latencyRatio.toFixed(2)} times the baseline's.`,
  ].join('\n');
}
