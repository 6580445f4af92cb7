import { HandfastError } from '@handfast/errors';
import type { Command } from 'commander';
import { printWarnings } from '../agents/warnings.ts';
import { print, printJson, printResult, wantsJson } from '../output/print.ts';
import { execute } from './execute.ts';
import { readManifest } from './manifest/read.ts';
import { observe } from './observe.ts';
import { type Plan, planOf } from './plan/plan.ts';
import { inFileOrder, type Problem } from './problems.ts';
import { describeProblem, describeReport, reportOf, warningsIn } from './report.ts';
import { findCedarProblems, findUnworkable } from './vet.ts';

export interface ApplyOptions {
  file: string[];
  dryRun?: boolean;
}

async function fail(
  command: Command,
  found: Problem[],
  outcome: string,
  report?: object,
): Promise<void> {
  const problems = inFileOrder(found);
  const message = `${problems.length} ${problems.length === 1 ? 'problem' : 'problems'}. ${outcome}`;
  await print([...problems.flatMap(describeProblem), `error: ${message}`], process.stderr);
  const error = { code: problems[0]?.code, message };
  if (wantsJson(command)) await printJson({ ...report, error, problems });
  process.exitCode = 1;
}

export async function apply(
  { file, dryRun = false }: ApplyOptions,
  command: Command,
): Promise<void> {
  const { manifest, problems } = await readManifest(file, process.env);
  const asked = await Promise.all([observe(manifest), findCedarProblems(manifest)]).catch(
    (error: unknown) => {
      // What is wrong with the file can be told without a gateway.
      if (problems.length === 0 || !(error instanceof HandfastError)) throw error;
    },
  );
  if (!asked) return fail(command, problems, 'Nothing was changed.');

  const [state, cedar] = asked;
  const plan = planOf(manifest, state, Date.now());
  const unworkable = await findUnworkable(plan.steps, state.catalog, cedar.faultySources);
  problems.push(...cedar.problems, ...plan.problems, ...unworkable);
  if (problems.length > 0) return fail(command, problems, 'Nothing was changed.');

  const foreseen = warningsIn(reportOf(plan, cedar.warnings));
  await printWarnings(command, foreseen);
  const planAgain = async (): Promise<Plan> =>
    planOf(manifest, await observe(manifest), Date.now());
  const run = dryRun ? undefined : await execute(plan, planAgain);
  const report = reportOf(run?.plan ?? plan, cedar.warnings, run?.results);
  await printWarnings(
    command,
    warningsIn(report).filter((one) => !foreseen.includes(one)),
  );
  const refusals = [...(run?.results.problems.values() ?? [])];
  if (refusals.length === 0) return printResult(command, report, describeReport);
  if (!wantsJson(command)) await print(describeReport(report));
  return fail(command, refusals, 'The run stopped. The next one will do the rest.', report);
}
