import { opensWith, readCheckpoint } from '../checkpoint.ts';
import { withHistory } from '../key-change.ts';
import type { TreeHead } from '../merkle/proofs.ts';
import { type ExportHeader, runOf } from './format.ts';
import {
  type ExportVisitor,
  type Handover,
  type Verification,
  verifyPart,
  type VerifyOptions,
} from './verify.ts';

export interface HistoryFile {
  name: string;
  /** As it was read beforehand, to put the files in order. */
  header: ExportHeader;
  chunks(): AsyncIterable<Buffer> | Iterable<Buffer>;
}

/** Where it is valid, it speaks of the files as one. `file` is the one that is not. */
export type HistoryVerification = Verification & { file?: string; files?: string[] };

const endOf = ({ archive, checkpoint }: ExportHeader): number =>
  archive?.end ?? readCheckpoint(checkpoint).size;

/** Why a file cannot go on from where the last one ended, if the headers alone show that. */
function misfitOf({ header }: HistoryFile, last?: HistoryFile): string | undefined {
  const run = runOf(header);
  if (!run) return 'It holds only part of the ledger, so it cannot be joined to another file.';
  if (!last) return undefined;
  if (!last.header.archive) return `It comes after ${last.name}, which is not an archive.`;
  const { end } = last.header.archive;
  if (run.start <= end) return undefined;
  return `Records ${end} to ${run.start - 1} are in none of the files. An archive is missing.`;
}

/** Files may overlap, and an archive ends with records from after its run. Each is told of once. */
function within(from: number, end: number, visitor?: ExportVisitor): ExportVisitor {
  return {
    exhibit: (exhibit) => visitor?.exhibit?.(exhibit),
    record(record, content, index) {
      if (index >= from && index < end) visitor?.record?.(record, content, index);
    },
  };
}

/**
 * Verifies archives and a later export, in any order, as one history. The last file's proofs cover
 * the root at which each earlier one ends. That leaves out its closing record and erasures, so where
 * a retired key has signed those, the files after it must have the tree of its checkpoint too.
 */
export async function verifyHistory(
  given: HistoryFile[],
  { key, since, witnesses, visitor }: VerifyOptions,
): Promise<HistoryVerification> {
  const files = given.toSorted((one, other) => endOf(one.header) - endOf(other.header));
  const refusal = (file: HistoryFile, error: string): HistoryVerification => ({
    valid: false,
    records: 0,
    error,
    line: 1,
    index: null,
    file: file.name,
  });
  for (const [at, file] of files.entries()) {
    const misfit = misfitOf(file, files[at - 1]);
    if (misfit) return refusal(file, misfit);
  }
  const [first, last] = [files[0], files.at(-1)] as [HistoryFile, HistoryFile];
  const keys = withHistory(key, last.header.keyChanges ?? []);
  const holdingSince = files.find(({ header }) => since && since.size <= endOf(header)) ?? last;

  const { start } = first.header;
  const claimed: TreeHead[] = [];
  let follows: Handover | undefined;
  for (const file of files) {
    const { name, header } = file;
    const head = readCheckpoint(header.checkpoint);
    const options = {
      ...(file === last ? { key, witnesses } : { key: { ...keys, name: head.origin } }),
      since: file === holdingSince ? since : undefined,
      visitor: within(follows?.size ?? 0, endOf(header), visitor),
    };
    const { verification, handover } = await verifyPart(file.chunks(), options, follows);
    if (!verification.valid) return { ...verification, file: name };
    if (
      verification.checkpoint !== header.checkpoint ||
      verification.start !== header.start ||
      verification.archive?.end !== header.archive?.end
    )
      return refusal(file, 'It changed while it was being read.');
    if (file === last) {
      const records = endOf(header) - (start ?? 0);
      return { ...verification, start, records, files: files.map((one) => one.name) };
    }
    if (!opensWith(header.checkpoint, { name: head.origin, publicKey: key.publicKey })) {
      if (head.size > endOf(last.header))
        return refusal(
          file,
          'A retired key signed it, and no other file reaches its closing record. Give a later export too.',
        );
      claimed.push(head);
    }
    follows = handover && { ...handover, claimed };
  }
  throw new TypeError('A history needs a file.');
}
