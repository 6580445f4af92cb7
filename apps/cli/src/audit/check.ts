import { buffer } from 'node:stream/consumers';
import { verifyArpAuditChain } from '@handfast/arp';
import { HandfastError } from '@handfast/errors';
import {
  type ExportScope,
  type ExportVisitor,
  parseWitnessKey,
  type HistoryFile,
  type HistoryVerification,
  readCheckpoint,
  verifyExport,
  verifyHistory,
} from '@handfast/evidence';
import type { Command } from 'commander';
import { printResult } from '../output/print.ts';
import { formatTime } from '../output/text.ts';
import { UsageError } from '../usage.ts';
import { chunksOf, readEarlier, readHeader, readKey, witnessKeyTextOf } from './files.ts';
import { countOf } from './options.ts';

export interface CheckOptions {
  key?: string;
  since?: string;
  witness?: string[];
  format?: 'handfast' | 'arp';
}

async function historyFileOf(name: string, label: string): Promise<HistoryFile> {
  const header = await readHeader(name);
  if (header) return { name, header, chunks: () => chunksOf(name, label) };
  throw new HandfastError('evidence_invalid', `The file ${name} is not a Handfast export.`);
}

/** Several files must be archives and at most one export, which together make one history. */
export async function checkExport(
  paths: string[],
  options: CheckOptions,
  visitor?: ExportVisitor,
): Promise<HistoryVerification> {
  if (options.key === undefined)
    throw new UsageError("Give the ledger's key with --key. `handfast audit key` prints it.");
  const key = await readKey(options.key);
  const label = visitor ? 'Replaying' : 'Verifying';
  const files =
    paths.length > 1 ? await Promise.all(paths.map((path) => historyFileOf(path, label))) : [];
  const sizeOf = ({ header }: HistoryFile): number => readCheckpoint(header.checkpoint).size;
  const newest = files.toSorted((a, b) => sizeOf(b) - sizeOf(a))[0]?.name ?? (paths[0] as string);
  const since =
    options.since === undefined ? undefined : await readEarlier(options.since, key, newest);
  const witnesses = await Promise.all(
    (options.witness ?? []).map(async (given) =>
      parseWitnessKey(await witnessKeyTextOf(given, '--witness')),
    ),
  );
  const trusted = { key, since, witnesses, visitor };
  return files.length > 0
    ? verifyHistory(files, trusted)
    : verifyExport(chunksOf(newest, label), trusted);
}

function describeScope({ connectionId, from, until }: ExportScope): string {
  return [
    connectionId === null ? 'the ledger' : `the connection ${connectionId}`,
    ...(from === null ? [] : ['from', formatTime(from)]),
    ...(until === null ? [] : ['until', formatTime(until)]),
  ].join(' ');
}

/** Where a fault is, as the start of a sentence. */
export function placeOf({ file, line }: { file?: string; line: number }): string {
  if (file === undefined) return line > 1 ? `Line ${line}: ` : '';
  return line > 1 ? `${file}, line ${line}: ` : `${file}: `;
}

function describeValid(result: HistoryVerification & { valid: true }): string[] {
  const { records, scope, start = 0, archive, files } = result;
  const earlier =
    start > 0
      ? [`It begins at record ${start}. To verify the earlier ones, give their archives too.`]
      : [];
  const sound = 'unaltered and with none missing';
  if (files)
    return [
      `Valid: ${countOf(files.length, 'file')} make one history of ${countOf(records, 'record')}, ${sound}.`,
      ...earlier,
      ...(archive
        ? [`It ends at record ${archive.end - 1}. To verify the later ones, give an export too.`]
        : []),
    ];
  if (archive) {
    const inputs = archive.inputs ? 'with' : 'without';
    return [
      `Valid: an archive of records ${start} to ${archive.end - 1}, ${inputs} inputs, ${sound}.`,
    ];
  }
  const range = (scope.from ?? scope.until) ? ' of those that the ledger signed for that time' : '';
  return [
    `Valid: ${countOf(records, 'record')} of ${describeScope(scope)}, ${sound}${range}.`,
    ...earlier,
  ];
}

export function describeVerification(
  result: HistoryVerification,
  { since }: CheckOptions,
): string[] {
  if (!result.valid) return [`Not valid. ${placeOf(result)}${result.error}`];
  return [
    ...describeValid(result),
    ...(since === undefined ? [] : [`The ledger extends the checkpoint in ${since}.`]),
    ...(result.witnessed ?? []).map(
      ({ name, size, time, newer = 0 }) =>
        `Witnessed by ${name} up to record ${size - 1}, at ${formatTime(time)}. Newer, and on the ledger's word alone: ${countOf(newer, 'record')}.`,
    ),
  ];
}

async function verifyArpChain(path: string, command: Command): Promise<boolean> {
  const result = verifyArpAuditChain((await buffer(chunksOf(path))).toString());
  await printResult(command, { ...result, records: result.entriesSeen }, ({ valid, error }) => [
    valid
      ? `Valid: the ${result.entriesSeen} entries form a chain. It is unsigned, so anyone could have written it or cut its end.`
      : `Not valid. ${error}`,
  ]);
  return result.valid;
}

export async function verify(
  paths: string[],
  options: CheckOptions,
  command: Command,
): Promise<void> {
  let valid: boolean;
  if (options.format === 'arp') {
    if ((options.key ?? options.since ?? options.witness) !== undefined)
      throw new UsageError(
        'An ARP audit chain is unsigned, so --key, --since and --witness cannot apply.',
      );
    const [path = '', other] = paths;
    if (other !== undefined) throw new UsageError('Give one ARP audit chain at a time.');
    valid = await verifyArpChain(path, command);
  } else {
    const result = await checkExport(paths, options);
    await printResult(command, result, () => describeVerification(result, options));
    ({ valid } = result);
  }
  if (!valid) process.exitCode = 1;
}
