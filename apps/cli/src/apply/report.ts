import { errorLines } from '../output/failure.ts';
import { columns } from '../output/table.ts';
import type { Results } from './execute.ts';
import type { Located } from './manifest/manifest.ts';
import type { Plan, Unlisted } from './plan/plan.ts';
import { type Action, isNamed, type Kind } from './plan/step.ts';
import type { Problem } from './problems.ts';

const MAX_UNLISTED_SHOWN = 20;

interface Item {
  kind: Kind;
  name: string;
  action: Action;
  /** An agent's DID, a guardrail's or an agreement's version, a name, or the id of a grant or a connection. */
  id: string | null;
  changes: string[];
  note: string | null;
  warnings: string[];
  /** A change that has not been made: in a dry run, or after a failure. */
  pending: boolean;
  /** Null where there is no entry. */
  file: string | null;
  line: number | null;
}

export interface Report {
  dryRun: boolean;
  /** False for an auditor, who learns only whether a secret is there. */
  secretsCompared: boolean;
  /** `remove` is counted only under `--prune`. */
  counts: Partial<Record<Action, number>>;
  items: Item[];
  unlisted: Unlisted[];
}

/** Built field by field, since a step holds credentials. A dry run has no `results`. */
export function reportOf(
  { scope, prunes, steps, unlisted }: Plan,
  cedarWarnings: Map<Located, string[]>,
  results?: Results,
): Report {
  const counts: Report['counts'] = {
    create: 0,
    update: 0,
    unchanged: 0,
    held: 0,
    ...(prunes && { remove: 0 }),
  };
  const items = steps.map((step): Item => {
    const { kind, name, action, changes = [], note = null } = step;
    const { file, line } = step.isOrphan ? { file: null, line: null } : step.entry.at();
    const id = results?.ids.get(step) ?? step.id ?? null;
    const pending = action !== 'unchanged' && action !== 'held' && !results?.done.has(step);
    const given = results?.warnings.get(step) ?? step.warnings ?? [];
    const warnings = [...new Set([...given, ...(cedarWarnings.get(step.entry) ?? [])])];
    counts[action] = (counts[action] ?? 0) + 1;
    return { kind, name, action, id, changes, note, warnings, pending, file, line };
  });
  return { dryRun: !results, secretsCompared: scope.role !== 'auditor', counts, items, unlisted };
}

export function warningsIn({ items }: Report): string[] {
  return items.flatMap(({ kind, name, warnings }) =>
    warnings.map((warning) => `${kind} ${name}: ${warning}`),
  );
}

function describeUnlisted(unlisted: Unlisted[]): string[] {
  if (unlisted.length === 0) return [];
  const shown = unlisted.slice(0, MAX_UNLISTED_SHOWN);
  const more = unlisted.length - shown.length;
  return [
    'Not in the files, and still in force:',
    ...columns(
      shown.map(({ kind, name, id, prunable }) => [
        `  ${kind}`,
        name,
        idShown(kind, id),
        prunable ? '(--prune removes it)' : '',
      ]),
    ),
    ...(more > 0 ? [`  and ${more} more, which --json lists`] : []),
    '',
  ];
}

/** The other kinds go by their names. */
const idShown = (kind: Kind, id: string | null): string => (!isNamed(kind) && id ? id : '');

export function describeReport(report: Report): string[] {
  const { dryRun, secretsCompared, counts, items, unlisted } = report;
  const rows = items.map(({ kind, name, action, id, changes, note, pending }) => [
    pending && !dryRun ? 'not done' : action,
    kind,
    name,
    [idShown(kind, id), changes.length > 0 && `(${changes.join(', ')})`, note]
      .filter(Boolean)
      .join(' '),
  ]);
  const done = (action: Action): number =>
    items.filter((item) => item.action === action && !item.pending).length;
  const changed = dryRun
    ? `Dry run: ${counts.create} to create, ${counts.update} to update`
    : `${done('create')} created, ${done('update')} updated`;
  const removed = dryRun ? `${counts.remove} to remove` : `${done('remove')} removed`;
  const hasNewBearers = items.some(
    ({ kind, action, pending }) =>
      kind === 'connection' && !pending && (action === 'create' || action === 'update'),
  );
  return [
    ...(rows.length > 0 ? [...columns(rows), ''] : []),
    ...describeUnlisted(unlisted),
    `${changed}, ${'remove' in counts ? `${removed}, ` : ''}${counts.unchanged} unchanged, ${counts.held} held.`,
    ...(secretsCompared
      ? []
      : ["Secrets and certificates were not compared: this is an auditor's key."]),
    ...(hasNewBearers ? ["For a connection's bearer: handfast connection token ID"] : []),
  ];
}

export function describeProblem({ file, line, column, field, message }: Problem): string[] {
  return errorLines(`${file}:${line}:${column}: ${field && `${field}: `}${message}`);
}
