import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import { expect, it } from 'vitest';
import { checkpointTextOf, signedNoteOf } from '../checkpoint.ts';
import { keyChangeTextOf } from '../key-change.ts';
import { leafHashOf, toBase64 } from '../merkle/hashes.ts';
import { Tree } from '../merkle/tree.ts';
import { link } from '../record.ts';
import { EXPORT_FORMAT, exportVersionOf, type Extent } from './format.ts';
import { verifyHistory } from './history.ts';
import { recordLineOf } from './record-line.ts';

function signer() {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const key = {
    name: 'gateway.invalid/ledger',
    publicKey: Buffer.from(publicKey.export({ format: 'jwk' }).x!, 'base64url'),
  };
  const noteOf = (text: string) =>
    signedNoteOf(text, key, sign(null, Buffer.from(text), privateKey));
  return { key, noteOf };
}
const [present, retired] = [signer(), signer()];
const { key } = present;
const scope = { connectionId: null, from: null, until: null };

const extentOf = (start: number, archive?: object) => ({ start: start || undefined, archive });

function closingOf(start: number, end: number, extent: object) {
  const indices = Array.from({ length: end - start }, (_, at) => start + at);
  const indexDigest = createHash('sha256')
    .update(indices.map((index) => `${index}\n`).join(''))
    .digest('hex');
  return {
    type: 'ExportClosed',
    data: { ...scope, ...extent, count: indices.length, indexDigest },
  };
}

/**
 * Records `start` up to `end` of a ledger that may differ at one, or begin its chain anew there.
 * `closedAt` is where it has the closing record of an archive of all before that.
 */
function fileOf(
  start: number,
  end: number,
  {
    isArchive = true,
    archive = { end, inputs: true },
    forkAt = -1,
    restartAt = -1,
    closedAt = -1,
    by = present,
    keyChanges = undefined as string[] | undefined,
  } = {},
) {
  const extent = extentOf(start, isArchive ? archive : undefined) as Extent;
  const indices = Array.from({ length: end - start }, (_, at) => start + at);
  const closings = {
    [closedAt]: closingOf(0, closedAt, extentOf(0, { end: closedAt, inputs: true })),
    [end]: closingOf(start, end, extent),
  };
  const records: ReturnType<typeof link>[] = [];
  for (let index = 0; index <= end; index += 1) {
    const entry = closings[index] ?? { type: 'Noted', data: { isForked: index === forkAt } };
    const chain = closings[index] ? `log:${index}` : 'log:policy';
    const isFirst = index === restartAt || closings[index];
    const last = isFirst ? undefined : records.findLast((_, at) => at !== closedAt);
    records.push(link({ ...entry, kind: 'admin', chain, source: { log: 'ledger' } } as any, last));
  }
  const tree = new Tree(0);
  tree.append(records.map(({ bytes }) => leafHashOf(bytes)));
  const text = checkpointTextOf({ origin: key.name, size: tree.size, root: tree.root() });
  const checkpoint = by.noteOf(text);
  const header = {
    format: EXPORT_FORMAT,
    version: exportVersionOf(extent),
    scope,
    ...extent,
    checkpoint,
    keyChanges,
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

it.each([
  ['has fewer records than it says', 0, 9],
  ['ends before it starts', 4, 2],
])('refuses an archive that %s', async (_, start, end) => {
  const files = [fileOf(start, 6, { archive: { end, inputs: true } }), fileOf(end, 12)];
  expect(await verifyHistory(files, { key })).toMatchObject({
    valid: false,
    file: files[0].name,
    error: expect.stringMatching(/cannot be an archive/),
  });
});

it('believes a retired key only as far as the later files bear it out', async () => {
  const text = keyChangeTextOf({ from: retired.key, to: key, size: 50, root: Buffer.alloc(32) });
  const keyChanges = [retired.noteOf(text) + present.noteOf(text).slice(text.length + 1)];
  const verify = (archive: ReturnType<typeof fileOf>, end: number) =>
    verifyHistory([archive, fileOf(5, end, { closedAt: 6, keyChanges })], { key });

  const genuine = fileOf(0, 6, { by: retired });
  expect(await verify(genuine, 12)).toMatchObject({ valid: true });
  const withoutInputs = fileOf(0, 6, { by: retired, archive: { end: 6, inputs: false } });
  expect(await verify(withoutInputs, 12)).toMatchObject({
    error: expect.stringMatching(/another history.*before record 7/),
  });
  expect(await verify(genuine, 6)).toMatchObject({
    error: expect.stringMatching(/Give a later export/),
  });
});
