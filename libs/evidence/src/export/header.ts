import {
  type Checkpoint,
  formatKey,
  openCheckpoint,
  opensWith,
  readCheckpoint,
  type VerifierKey,
} from '../checkpoint.ts';
import { invalid } from '../faults.ts';
import { followKey } from '../key-change.ts';
import { fromBase64 } from '../merkle/hashes.ts';
import { isConsistent } from '../merkle/proofs.ts';
import { retiredAt } from './declarations.ts';
import {
  EXPORT_FORMAT,
  ExportHeader,
  exportVersionOf,
  LATEST_EXPORT_VERSION,
  runOf,
} from './format.ts';

/** The members of a line that is a JSON object. */
export function membersOf(line: Buffer): Record<string, unknown> | undefined {
  try {
    return { ...(JSON.parse(line.toString()) as object) };
  } catch {
    return undefined;
  }
}

function describeStranger(line: Buffer, members: object = {}): string {
  const start = line.toString('hex', 0, 2);
  // Zip, or gzip, whose first byte has been trimmed like a space.
  if (start === '504b' || start === '8b08') return 'It is compressed. Unpack it first.';
  if (line.subarray(0, 8).includes(0) || start === 'fffe' || start === 'feff')
    return 'It is not UTF-8 text. Use the file as it was exported.';
  if ('self_hash' in members) return 'It is an ARP audit chain. Verify it with --format arp.';
  if ('index' in members || 'exhibit' in members) return 'Its first line, the header, is missing.';
  return 'Its first line is not the header of one.';
}

export function parseHeader(line: Buffer): ExportHeader {
  const members = membersOf(line);
  if (members?.format !== EXPORT_FORMAT && !line.subarray(0, 64).includes(EXPORT_FORMAT))
    throw invalid(`The file is not a Handfast export. ${describeStranger(line, members)}`);
  if (typeof members?.version === 'number' && members.version > LATEST_EXPORT_VERSION)
    throw invalid(`The export has format version ${members.version}. Upgrade Handfast to read it.`);
  const { data } = ExportHeader.safeParse(members);
  if (!data || data.version !== exportVersionOf(data))
    throw invalid('The header is damaged or cut short.');
  return data;
}

export const REWRITTEN =
  'History has been rewritten: the ledger no longer starts with the records that the earlier checkpoint covered.';

/** A retired key may have leaked, so it is never followed to its successor unasked. */
function assertInForce(key: VerifierKey, keyChanges: string[], checkpoint: string): void {
  const { key: latest, changes } = followKey(key, keyChanges);
  if (!changes[0]) return;
  if (opensWith(checkpoint, key)) {
    if (readCheckpoint(checkpoint).size <= changes[0].size) return;
    throw retiredAt(changes[0].size);
  }
  throw invalid(
    `This key was retired at record ${changes[0].size}. The export names ${formatKey(latest)} in its place: confirm that with the ledger's operator, and verify with it.`,
  );
}

/** Checks the header's signature and proof, and as far as it can that it extends `earlier`. */
export function openHeader(
  header: ExportHeader,
  key: VerifierKey,
  earlier: Checkpoint | undefined,
): Checkpoint {
  const { checkpoint, keyChanges = [], since, start = 0, archive } = header;
  assertInForce(key, keyChanges, checkpoint);
  const head = openCheckpoint(checkpoint, key, "The export's checkpoint");
  if (archive && !(start < archive.end && archive.end < head.size))
    throw invalid(`It cannot be an archive of records ${start} to ${archive.end - 1}.`);
  const proven = since && { size: since.size, root: fromBase64(since.root) };
  if (proven && !isConsistent(proven, head, since.proof.map(fromBase64)))
    throw invalid("The header's consistency proof does not hold.");
  if (!earlier) return head;

  if (earlier.size > head.size) {
    throw invalid(
      `The ledger has been rolled back, or the export is older than the checkpoint: it had ${earlier.size} records then, and has ${head.size} here.`,
    );
  }
  const known = [head, proven].find((tree) => tree?.size === earlier.size);
  if (known && !known.root.equals(earlier.root)) throw invalid(REWRITTEN);
  if (!known && earlier.size < start) {
    throw invalid(
      `The earlier checkpoint is of ${earlier.size} records, and those before record ${start} have been archived. Give the archives too.`,
    );
  }
  if (!known && earlier.size > (runOf(header)?.end ?? -1)) {
    throw invalid(
      'The export holds only part of the ledger, and no proof for the earlier checkpoint. Export again, giving that checkpoint to --since.',
    );
  }
  return head;
}
