import { HandfastError, invalidRequest } from '@handfast/errors';
import { isWhole, type RecordKind } from '@handfast/evidence';
import type { Command } from 'commander';
import { call } from '../../admin/client.ts';
import { inParallel } from '../../apply/in-parallel.ts';
import { printResult } from '../../output/print.ts';
import { Progress } from '../../output/progress.ts';
import { checkExport, type CheckOptions, placeOf } from '../check.ts';
import { countOf } from '../options.ts';
import { type Entry, History } from './history.ts';
import { type Action, planOf } from './plan.ts';
import { ByHand } from './step.ts';

/** The other kinds only tell of calls. */
const KINDS: RecordKind[] = ['admin', 'registry', 'erasure'];

interface Item {
  record: string;
  type: string;
  what: string;
  problem?: string;
}

interface Report {
  /** How many records the gateway lacks, besides those of calls. */
  lost: number;
  repeated: Item[];
  /** About things that were made after the backup, and so are gone. */
  needless: Item[];
  notRepeated: Item[];
  failed: Item[];
}

async function readExport(
  paths: string[],
  options: CheckOptions,
): Promise<{ entries: Entry[]; start: number }> {
  const entries: Entry[] = [];
  const result = await checkExport(paths, options, {
    record({ id, kind, type, time, data }, _inputs, index) {
      if (KINDS.includes(kind)) entries.push({ id, kind, type, time, data, index });
    },
  });
  if (!result.valid)
    throw new HandfastError(
      'evidence_invalid',
      `The export is not valid, so nothing was changed. ${placeOf(result)}${result.error}`,
    );
  if (isWhole(result.scope)) return { entries, start: result.start ?? 0 };
  throw invalidRequest(
    result.archive
      ? 'An archive lacks the latest records. Give a later export too.'
      : 'The export holds only part of the ledger. Give one that was made without --connection, --from and --until.',
  );
}

/** Reads the gateway's records of one kind backwards, as far as the last that the export has too. */
async function lostAmong(
  entries: Entry[],
  kind: RecordKind,
): Promise<{ lost: Entry[]; isShared: boolean }> {
  const exported = new Map(
    entries.flatMap((entry) => (entry.kind === kind ? [[entry.index, entry]] : [])),
  );
  // The restored ledger may have sealed, in another place, what its logs still held.
  const held = new Set<string>();
  const lostAfter = (shared: number): Entry[] =>
    [...exported.values()].filter(({ index, id }) => index > shared && !held.has(id));
  let cursor: string | undefined;
  do {
    const page = await call('listRecords', { kind, cursor, limit: 200 });
    for (const { id, index } of page.items) {
      if (exported.get(index)?.id === id) return { lost: lostAfter(index), isShared: true };
      held.add(id);
    }
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined);
  return { lost: lostAfter(-1), isShared: false };
}

/** The records that the gateway lacks. Those that it has archived are not lost. */
async function lostOf(entries: Entry[], start: number): Promise<Entry[]> {
  const archived = (await call('listArchives', { limit: 1 })).items[0]?.end ?? 0;
  const recent = entries.filter(({ index }) => index >= archived);
  const byKind = await Promise.all(KINDS.map((kind) => lostAmong(recent, kind)));
  if (byKind.some(({ isShared }) => isShared))
    return byKind.flatMap(({ lost }) => lost).sort((one, other) => one.index - other.index);

  let cause = "The export is of another gateway's ledger: the two share no record.";
  if (start > archived)
    cause = `The export begins at record ${start}, and shares none with the gateway. Give its archives too.`;
  else if (archived > 0)
    cause =
      "The export is another gateway's, or older than this one's archives: the two share no record.";
  throw new HandfastError('evidence_invalid', cause);
}

async function take(action: Action, report: Report): Promise<void> {
  const item = { record: action.entry.id, type: action.entry.type, what: action.what };
  try {
    await action.run();
    report.repeated.push(item);
  } catch (error) {
    if (error instanceof ByHand) report.notRepeated.push({ ...item, problem: error.message });
    else if (!(error instanceof HandfastError) || error.code === 'unauthenticated') throw error;
    else if (error.code.endsWith('not_found')) report.needless.push(item);
    else report.failed.push({ ...item, problem: error.message });
  }
}

/** Each stop waits a second for allows to lapse, so neighbours of one type are taken together. */
async function carryOut(actions: Action[], report: Report): Promise<void> {
  const runs: Action[][] = [];
  for (const action of actions) {
    const { type } = action.entry;
    if (runs.at(-1)?.[0]?.entry.type === type && type !== 'AgentKeyRotated')
      runs.at(-1)?.push(action);
    else runs.push([action]);
  }
  const progress = new Progress('Repeating', actions.length);
  try {
    for (const run of runs)
      await inParallel(run, (action) => take(action, report).then(() => progress.advance(1)));
  } finally {
    progress.end();
  }
}

function describeReport({ lost, repeated, notRepeated, failed }: Report): string[] {
  if (lost === 0)
    return ['The gateway holds all that the export does. There is nothing to repeat.'];
  const section = (title: string, items: Item[]): string[] =>
    items.length === 0
      ? []
      : ['', title, ...items.map(({ what, problem = '' }) => `  ${what}. ${problem}`.trimEnd())];
  return [
    `The gateway lacks ${countOf(lost, 'record')} of the export, besides those of calls. What they granted stays lost.`,
    ...section('Repeated:', repeated),
    ...section('Left for you to do:', notRepeated),
    ...section('Failed, so run this again:', failed),
    '',
    'Repeat by hand what came after the export. If the gateway is halted, `handfast audit new-origin` then ends that.',
  ];
}

export async function reapply(
  paths: string[],
  options: CheckOptions,
  command: Command,
): Promise<void> {
  const { entries, start } = await readExport(paths, options);
  const lost = await lostOf(entries, start);
  const report: Report = {
    lost: lost.length,
    repeated: [],
    needless: [],
    notRepeated: [],
    failed: [],
  };
  await carryOut(planOf(new History(entries, lost)), report);
  await printResult(command, report, describeReport);
  if (report.failed.length > 0) process.exitCode = 1;
}
