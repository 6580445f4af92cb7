import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import * as evidence from '@handfast/evidence';
import type { LedgerRecord, ProvenRecord, SaltedContent } from '@handfast/evidence';

/** What a gateway exported of some calls. */
export interface Sample {
  /** Decisions and outcomes, all of one connection. */
  records: LedgerRecord[];
  closing: LedgerRecord;
  /** By position in policy's log. */
  inputs: Map<number, SaltedContent>;
  exhibits: Map<string, string>;
}

const ORIGIN = 'bench/ledger';
const PAGE_SIZE = 4_096;
const WHOLE = { connectionId: null, from: null, until: null };

function indexDigestOf(count: number): string {
  const digest = createHash('sha256');
  for (let index = 0; index < count; index += 1) digest.update(`${index}\n`);
  return digest.digest('hex');
}

/**
 * Writes the export of a ledger that holds the sample over and over, since a million real records
 * take long to make. Gives the key that verifies it.
 */
export async function writeLongExport(file: string, sample: Sample, size: number): Promise<string> {
  const count = size - 1;
  const data = { ...WHOLE, count, indexDigest: indexDigestOf(count) };
  const hashes: Buffer[] = [];
  function bytesAt(seq: number): string {
    if (seq === count) return JSON.stringify({ ...sample.closing, data });
    const prev = hashes[seq - 1]?.toString('hex') ?? null;
    return JSON.stringify({ ...sample.records[seq % sample.records.length], seq, prev });
  }
  while (hashes.length < size) hashes.push(evidence.leafHashOf(bytesAt(hashes.length)));
  const tree = new evidence.Tree(0);
  tree.append(hashes);

  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const { x = '' } = publicKey.export({ format: 'jwk' });
  const key = { name: ORIGIN, publicKey: Buffer.from(x, 'base64url') };
  const text = evidence.checkpointTextOf({ origin: ORIGIN, size, root: tree.root() });
  const checkpoint = evidence.signedNoteOf(text, key, sign(null, Buffer.from(text), privateKey));

  const provenAt = (index: number): ProvenRecord => ({
    index,
    proof: tree.inclusionProof(index, index - 1).map(evidence.toBase64),
    bytes: bytesAt(index),
  });
  const pieces = evidence.writeExport({
    header: { format: evidence.EXPORT_FORMAT, version: 1, scope: WHOLE, checkpoint, since: null },
    recordsAfter: async (after) =>
      Array.from({ length: Math.min(PAGE_SIZE, count - after) }, (_, at) =>
        provenAt(after + 1 + at),
      ),
    inputsAt: async (positions) => positions.map((position) => sample.inputs.get(position) ?? null),
    textOf: async ({ digest }) => sample.exhibits.get(digest) ?? '',
  });
  await pipeline(pieces, createWriteStream(file));
  return evidence.formatKey(key);
}
