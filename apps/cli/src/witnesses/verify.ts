import { HandfastError } from '@handfast/errors';
import { type ConflictVerdict, verifyConflict } from '@handfast/evidence';
import type { Command } from 'commander';
import { readKey } from '../audit/files.ts';
import { countOf } from '../audit/options.ts';
import { printResult } from '../output/print.ts';
import { readTextFile } from '../text-file.ts';

const MAX_BYTES = 256 * 1024;

function describeVerdict(verdict: ConflictVerdict): string[] {
  if (!verdict.valid) return [`Not valid. ${verdict.error}`];
  const { origin, size, shownSize } = verdict;
  const records = countOf(size, 'record');
  if (verdict.status === 'forked')
    return [`Proved: ${origin} has signed two different histories of its first ${records}.`];
  const shown =
    shownSize === null
      ? 'a checkpoint by another key'
      : `${shownSize} that it did not prove to extend them`;
  return [
    `Proved: ${origin} has signed for ${records}.`,
    `That its host then served ${shown} is the witness's word. Ask the host yourself.`,
  ];
}

export async function verifyEvidence(path: string, key: string, command: Command): Promise<void> {
  const faultIn = (fault: string): Error =>
    new HandfastError('evidence_invalid', `The file ${path} ${fault}.`);
  const text = await readTextFile(path, MAX_BYTES, faultIn);
  let evidence: unknown;
  try {
    evidence = JSON.parse(text);
  } catch {
    throw faultIn('is not JSON');
  }
  const verdict = verifyConflict(evidence, await readKey(key));
  await printResult(command, verdict, describeVerdict);
  if (!verdict.valid) process.exitCode = 1;
}
