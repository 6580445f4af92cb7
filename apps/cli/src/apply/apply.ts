import { hasCode } from '@handfast/errors';
import type { Command } from 'commander';
import { printWarnings } from '../agents/warnings.ts';
import { print, printJson, printResult, wantsJson } from '../output/print.ts';
import { Progress } from '../output/progress.ts';
import { execute } from './execute.ts';
import type { ProgressOf } from './in-parallel.ts';
import { readManifest } from './manifest/read.ts';
import { observe } from './observe.ts';
import { type Plan, planOf } from './plan/plan.ts';
import { inFileOrder, type Problem } from './problems.ts';
import { describeProblem, describeReport, reportOf, warningsIn } from './report.ts';
import { ownerNamed, scopeOf } from './scope.ts';
import { findCedarProblems, findUnworkable } from './vet.ts';

export interface ApplyOptions {
  file: string[];
  dryRun?: boolean;
  prune?: boolean;
  reinstate?: boolean;
  owner?: string;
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

export async function apply(options: ApplyOptions, command: Command): Promise<void> {
  const { file: paths, dryRun = false, prune: prunes, reinstate: reinstates } = options;
  const owner = ownerNamed(options.owner);
  const scope = await scopeOf(owner, dryRun).catch(async (error: unknown) => {
    // What is wrong with the files can be told without a gateway.
    const { problems } = await readManifest(paths, { role: 'auditor', owner }, process.env);
    if (problems.length === 0 || !hasCode(error, 'unavailable', 'invalid_setting')) throw error;
    return problems;
  });
  if (Array.isArray(scope)) return fail(command, scope, 'Nothing was changed.');

  const { manifest, problems } = await readManifest(paths, scope, process.env, {
    prunes,
    reinstates,
  });
  const progressOf: ProgressOf = (label, total) =>
    new Progress(label, total, { inLogs: !wantsJson(command) });
  const [state, cedar] = await Promise.all([
    observe(manifest, progressOf),
    findCedarProblems(manifest),
  ]);
  const plan = planOf(manifest, state, Date.now());
  const unworkable = await findUnworkable(plan.steps, state.catalog, cedar.faultySources);
  problems.push(...cedar.problems, ...plan.problems, ...unworkable);
  if (problems.length > 0) return fail(command, problems, 'Nothing was changed.');

  const foreseen = new Set(warningsIn(reportOf(plan, cedar.warnings)));
  await printWarnings(command, [...foreseen]);
  const planAgain = async (): Promise<Plan> =>
    planOf(manifest, await observe(manifest, progressOf), Date.now());
  const run = dryRun ? undefined : await execute(plan, planAgain, progressOf);
  const report = reportOf(run?.plan ?? plan, cedar.warnings, run?.results);
  await printWarnings(
    command,
    warningsIn(report).filter((one) => !foreseen.has(one)),
  );
  const refusals = [...(run?.results.problems.values() ?? [])];
  if (refusals.length === 0) return printResult(command, report, describeReport);
  if (!wantsJson(command)) await print(describeReport(report));
  return fail(command, refusals, 'The next run will do what is not done.', report);
}
