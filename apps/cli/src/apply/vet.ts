// The checks that need a Cedar engine, and so are no part of the plan.
import type { Catalog } from '@handfast/arp';
import { CedarEngine } from '@handfast/cedar';
import { assertWorkable } from '@handfast/decision';
import { call, type Output } from '../admin/client.ts';
import { inParallel } from './in-parallel.ts';
import type { Located, Manifest } from './manifest/manifest.ts';
import { placeOfRefusal } from './plan/connections.ts';
import type { Step } from './plan/step.ts';
import { type Problem, refusalAt } from './problems.ts';

export async function findCedarProblems({
  guardrails,
  agreements,
  connections,
  peers,
}: Manifest): Promise<{
  problems: Problem[];
  faultySources: Set<string>;
  warnings: Map<Located, string[]>;
}> {
  const uses = [
    ...guardrails.map((entry) => ({ ...entry.cedar, entry, kind: 'guardrail' as const })),
    ...[...agreements, ...connections, ...peers].flatMap((entry) =>
      entry.cedar ? { ...entry.cedar, entry, kind: 'policy' as const } : [],
    ),
  ];
  const verdicts = new Map<string, Promise<Output<'validatePolicy'>>>();
  const problems: Problem[] = [];
  const faultySources = new Set<string>();
  const warnings = new Map<Located, string[]>();
  await inParallel(uses, async ({ entry, source, kind, place, within }) => {
    const verdict = verdicts.get(kind + source) ?? call('validatePolicy', { source, kind });
    verdicts.set(kind + source, verdict);
    warnings.set(
      entry,
      (await verdict).warnings.map(({ message }) => message),
    );
    for (const { message, line, column = 1 } of (await verdict).errors) {
      const exact = line === undefined ? undefined : within(line, column);
      faultySources.add(source);
      problems.push({
        ...(exact ?? place),
        code: 'policy_invalid',
        message: exact ? message.replace(` at line ${line}, column ${column}`, '') : message,
      });
    }
  });
  return { problems, faultySources, warnings };
}

/** The gateway's own check of terms, made here since their agents may not exist yet. */
export async function findUnworkable(
  steps: Step[],
  catalog: Catalog,
  faultySources: Set<string>,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  let engine: CedarEngine | undefined;
  for (const { work, entry } of steps) {
    if (!work || !('draft' in work) || faultySources.has(work.offer.policy ?? '')) continue;
    engine ??= new CedarEngine();
    const runtime = 'runtime' in work ? work.runtime : undefined;
    await assertWorkable(engine, work.draft, catalog, runtime).catch((error: unknown) =>
      problems.push(refusalAt(placeOfRefusal(entry, error), error)),
    );
  }
  return problems;
}
