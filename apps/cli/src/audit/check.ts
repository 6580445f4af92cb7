import { buffer } from 'node:stream/consumers';
import { verifyArpAuditChain } from '@handfast/arp';
import {
  type ExportScope,
  type ExportVisitor,
  parseWitnessKey,
  type Verification,
  verifyExport,
} from '@handfast/evidence';
import type { Command } from 'commander';
import { printResult } from '../output/print.ts';
import { formatTime } from '../output/text.ts';
import { UsageError } from '../usage.ts';
import { chunksOf, readEarlier, readKey, witnessKeyTextOf } from './files.ts';
import { countOf } from './options.ts';

export interface CheckOptions {
  key?: string;
  since?: string;
  witness?: string[];
  format?: 'handfast' | 'arp';
}

export async function checkExport(
  path: string,
  options: CheckOptions,
  visitor?: ExportVisitor,
): Promise<Verification> {
  if (options.key === undefined)
    throw new UsageError("Give the ledger's key with --key. `handfast audit key` prints it.");
  const key = await readKey(options.key);
  const since =
    options.since === undefined ? undefined : await readEarlier(options.since, key, path);
  const witnesses = await Promise.all(
    (options.witness ?? []).map(async (given) =>
      parseWitnessKey(await witnessKeyTextOf(given, '--witness')),
    ),
  );
  return verifyExport(chunksOf(path, visitor ? 'Replaying' : 'Verifying'), {
    key,
    since,
    witnesses,
    visitor,
  });
}

function describeScope({ connectionId, from, until }: ExportScope): string {
  return [
    connectionId === null ? 'the ledger' : `the connection ${connectionId}`,
    ...(from === null ? [] : ['from', formatTime(from)]),
    ...(until === null ? [] : ['until', formatTime(until)]),
  ].join(' ');
}

export function describeVerification(result: Verification, { since }: CheckOptions): string[] {
  if (!result.valid)
    return [`Not valid. ${result.line > 1 ? `Line ${result.line}: ` : ''}${result.error}`];
  return [
    `Valid: ${countOf(result.records, 'record')} of ${describeScope(result.scope)}, unaltered and with none missing${(result.scope.from ?? result.scope.until) ? ' of those that the ledger signed for that time' : ''}.`,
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

export async function verify(path: string, options: CheckOptions, command: Command): Promise<void> {
  let valid: boolean;
  if (options.format === 'arp') {
    if ((options.key ?? options.since ?? options.witness) !== undefined)
      throw new UsageError(
        'An ARP audit chain is unsigned, so --key, --since and --witness cannot apply.',
      );
    valid = await verifyArpChain(path, command);
  } else {
    const result = await checkExport(path, options);
    await printResult(command, result, () => describeVerification(result, options));
    ({ valid } = result);
  }
  if (!valid) process.exitCode = 1;
}
