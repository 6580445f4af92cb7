import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import { expect, it } from 'vitest';
import { checkpointTextOf, signedNoteOf } from '../checkpoint.ts';
import { leafHashOf, toBase64 } from '../merkle/hashes.ts';
import { Tree } from '../merkle/tree.ts';
import { link } from '../record.ts';
import { EXPORT_FORMAT, exportVersionOf } from './format.ts';
import { verifyHistory } from './history.ts';
import { recordLineOf } from './record-line.ts';

const { publicKey, privateKey } = generateKeyPairSync('ed25519');
const key = {
  name: 'gateway.invalid/ledger',
  publicKey: Buffer.from(publicKey.export({ format: 'jwk' }).x!, 'base64url'),
};
const scope = { connectionId: null, from: null, until: null };

/** Records `start` up to `end` of a ledger that may differ at one, or begin its chain anew there. */
function fileOf(
  start: number,
  end: number,
  { isArchive = true, forkAt = -1, restartAt = -1 } = {},
) {
  const extent = {
    start: start || undefined,
    archive: isArchive ? { end, inputs: true } : undefined,
  };
  const indices = Array.from({ length: end - start }, (_, at) => start + at);
  const indexDigest = createHash('sha256')
    .update(indices.map((index) => `${index}\n`).join(''))
    .digest('hex');
  const closing = {
    type: 'ExportClosed',
    data: { ...scope, ...extent, count: indices.length, indexDigest },
  };
  const records: ReturnType<typeof link>[] = [];
  for (let index = 0; index <= end; index += 1) {
    const entry = index < end ? { type: 'Noted', data: { isForked: index === forkAt } } : closing;
    const chain = index < end ? 'log:policy' : 'log:ledger';
    const last = index === restartAt || index === end ? undefined : records.at(-1);
    records.push(link({ ...entry, kind: 'admin', chain, source: { log: 'ledger' } } as any, last));
  }
  const tree = new Tree(0);
  tree.append(records.map(({ bytes }) => leafHashOf(bytes)));
  const text = checkpointTextOf({ origin: key.name, size: tree.size, root: tree.root() });
  const checkpoint = signedNoteOf(text, key, sign(null, Buffer.from(text), privateKey));
  const header = {
    format: EXPORT_FORMAT,
    version: exportVersionOf(extent),
    scope,
    ...extent,
    checkpoint,
    since: null,
  } as const;
  const lines = [...indices, end].map((index, at) => {
    const proof = tree.inclusionProof(index, at > 0 ? index - 1 : -1).map(toBase64);
    return recordLineOf({ index, proof, bytes: records[index].bytes });
  });
  const bytes = Buffer.from([JSON.stringify(header), ...lines].join('\n'));
  return { name: `${start} to ${end}`, header, chunks: () => [bytes] };
}

it('joins files wherever they meet or overlap, and tells of each record once', async () => {
  for (let cut = 1; cut < 18; cut += 1) {
    for (const start of [cut, cut >> 1]) {
      const told: number[] = [];
      const visitor = { record: (_record, _content, index) => told.push(index) };
      const files = [fileOf(start, 18, { isArchive: false }), fileOf(0, cut)];
      expect(await verifyHistory(files, { key, visitor })).toMatchObject({
        valid: true,
        records: 19,
      });
      expect(told).toEqual([...Array(19).keys()]);
    }
  }
});

it.each([
  ['of another history', fileOf(6, 12, { forkAt: 2 }), /another history/],
  ['that differs where the two overlap', fileOf(3, 12, { forkAt: 5 }), /another history/],
  ['after a gap', fileOf(7, 12), /Records 6 to 6 are in none/],
  ['that begins a chain anew', fileOf(6, 12, { restartAt: 6 }), /does not follow/],
])('refuses a file %s, though it is valid by itself', async (_, file, fault) => {
  expect((await verifyHistory([file], { key })).valid).toBe(true);
  expect(await verifyHistory([fileOf(0, 6), file], { key })).toMatchObject({
    valid: false,
    file: file.name,
    error: expect.stringMatching(fault),
  });
});
