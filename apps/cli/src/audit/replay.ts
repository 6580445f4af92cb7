import { CedarEngine } from '@handfast/cedar';
import { type Difference, Replayer, type ReplayReport } from '@handfast/decision';
import type { Command } from 'commander';
import { printResult } from '../output/print.ts';
import { columns } from '../output/table.ts';
import { checkExport, type CheckOptions, describeVerification } from './check.ts';
import { countOf } from './options.ts';

function describeVerdict(verdict: Difference['replayed']): string {
  if ('error' in verdict) return verdict.error;
  return [verdict.decision, verdict.reason, ...(verdict.rules ?? [])].join(' ');
}

function describeReplay(report: ReplayReport): string[] {
  const { decisions, reproduced, erased, differing, differences, engines } = report;
  const total = `${countOf(decisions, 'decision')}: ${reproduced} reproduced, ${erased} erased, ${differing} different.`;
  if (differing === 0) return [total];
  const rows = differences.map(({ id, recorded, replayed }) => [
    id,
    describeVerdict(recorded),
    describeVerdict(replayed),
  ]);
  return [
    total,
    `The gateway ran Cedar ${engines.recorded.join(', ')}. This replay ran ${engines.replayed}.`,
    '',
    ...columns([['RECORD', 'RECORDED', 'REPLAYED'], ...rows]),
  ];
}

export async function replay(
  paths: string[],
  options: CheckOptions,
  command: Command,
): Promise<void> {
  const replayer = new Replayer(new CedarEngine());
  const verified = await checkExport(paths, options, replayer);
  // Counts from a file that fails verification would be claims that nothing backs.
  const report = verified.valid ? replayer.report : undefined;
  await printResult(command, { ...verified, ...report }, () => [
    ...describeVerification(verified, options),
    ...(report ? describeReplay(report) : []),
  ]);
  if (!report || report.differing > 0) process.exitCode = 1;
}
