// A verifier written from docs/reference/export-format.md, with none of the product's code.
// It shows that the page is enough. It checks the signatures, the tree, the digests and how
// archives join, and is no full verifier.
import assert from 'node:assert/strict';
import { createHash, createPublicKey, verify } from 'node:crypto';

const sha = (...parts) =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();
const bytes = (base64) => Buffer.from(base64, 'base64');
const middleOf = (from, to) => from + 2 ** Math.ceil(Math.log2(to - from) - 1);

function keyOf(line) {
  const [, origin, encoded] = /^([^+]+)\+\w{8}\+(.+)$/.exec(line)!;
  return { origin, encoded };
}

function isSigned(note, { origin, encoded }) {
  const [text, signatures] = note.split('\n\n');
  const id = sha(`${origin}\n`, bytes(encoded)).subarray(0, 4);
  const x = bytes(encoded).subarray(1).toString('base64url');
  const publicKey = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' });
  return signatures.split('\n').some((line) => {
    const [, name, base64] = line.split(' ');
    if (name !== origin || !id.equals(bytes(base64).subarray(0, 4))) return false;
    return verify(null, Buffer.from(`${text}\n`), publicKey, bytes(base64).subarray(4));
  });
}

/** The keys from which the declarations lead to the trusted one, each with the most that it may sign. */
function retiredBy(keyChanges: string[], trusted) {
  const keys = [{ encoded: trusted.encoded, size: Infinity }];
  for (const note of keyChanges.toReversed()) {
    const [heading, old, next, size] = note.split('\n');
    assert(heading === 'handfast-key-change/v1', 'It is no declaration.');
    assert(isSigned(note, keyOf(old)) && isSigned(note, keyOf(next)), 'A declaration is unsigned.');
    if (keyOf(next).encoded === keys[0].encoded && Number(size) < keys[0].size)
      keys.unshift({ encoded: keyOf(old).encoded, size: Number(size) });
  }
  return keys.slice(0, -1);
}

/** `known` holds the hashes that proofs have shown, by the leaves that each covers. */
function prove(known, size, index, leaf, proof) {
  const path = [[0, size]];
  for (let [from, to] = path[0]; to - from > 1; path.push([from, to]))
    [from, to] = index < middleOf(from, to) ? [from, middleOf(from, to)] : [middleOf(from, to), to];
  const [start, end] = path.findLast((span) => known.has(span.join(' ')))!;
  const descend = (from, to) => {
    if (to - from === 1) return leaf;
    const middle = middleOf(from, to);
    const sibling = proof.pop();
    known.set(index < middle ? `${middle} ${to}` : `${from} ${middle}`, sibling);
    return index < middle
      ? sha(Buffer.of(1), descend(from, middle), sibling)
      : sha(Buffer.of(1), sibling, descend(middle, to));
  };
  const isProved = descend(start, end).equals(known.get(`${start} ${end}`)) && proof.length === 0;
  assert(isProved, `The proof of record ${index} fails.`);
  known.set(`${index} ${index + 1}`, leaf);
}

function hashOf(known, from, to) {
  if (known.has(`${from} ${to}`) || to - from <= 1) return known.get(`${from} ${to}`);
  const middle = middleOf(from, to);
  return sha(Buffer.of(1), hashOf(known, from, middle), hashOf(known, middle, to));
}

/** Checks all of a file but who signed it. */
function read(text: string) {
  const [first, ...lines] = text.trimEnd().split('\n');
  const header = JSON.parse(first);
  const { scope, start = 0, archive } = header;
  assert.equal(header.version, start || archive ? 2 : 1);
  const [origin, digits, base64] = header.checkpoint.split('\n');
  const [size, root] = [Number(digits), bytes(base64)];
  const isWhole = Object.values(scope).every((member) => member === null);
  /** Where its run stops, if it has one. */
  const end = archive?.end ?? (isWhole ? size : undefined);
  const known = new Map([[`0 ${size}`, root]]);
  const [indices, exhibits, missing] = [[] as number[], new Set(), new Set()];
  const run: { chain: string; seq: number; prev: string | null; hash: string }[] = [];
  let record;

  for (const line of lines) {
    const { exhibit, digest, text: body, index, proof, size: length, salt } = JSON.parse(line);
    if (exhibit) {
      assert.equal(sha(body).toString('hex'), digest);
      exhibits.add(digest);
      continue;
    }
    const next = (indices.at(-1) ?? start - 1) + 1;
    assert(next < end ? index === next : index >= next, `Record ${next} is not in its place.`);
    assert(index < size);
    const rest = Buffer.from(line.slice(line.indexOf('"record":') + 9));
    const leaf = sha(Buffer.of(0), rest.subarray(0, length));
    prove(known, size, index, leaf, proof.map(bytes));
    indices.push(index);

    record = JSON.parse(rest.subarray(0, length).toString());
    if (index < end) run.push({ ...record, hash: leaf.toString('hex') });
    if (record.type === 'InputsErased') record.data.positions.forEach((one) => missing.delete(one));
    if (record.kind !== 'decision') continue;
    const { termsDigest, snapshot, guardrails = [] } = record.data;
    for (const named of [termsDigest, snapshot, ...guardrails.map((one) => one.digest)])
      assert(named === null || exhibits.has(named));
    if (salt)
      assert.equal(sha(salt, rest.subarray(length + 57, -1)).toString('hex'), record.contentDigest);
    else if (record.contentDigest && archive?.inputs !== false) missing.add(record.source.position);
  }

  assert.equal(indices.pop(), size - 1, 'The file is cut short.');
  assert.deepEqual([record.type, record.source.log], ['ExportClosed', 'ledger']);
  const indexDigest = sha(indices.map((index) => `${index}\n`).join('')).toString('hex');
  const { witnessed: _, ...closing } = record.data;
  assert.deepEqual(
    closing,
    {
      ...scope,
      count: indices.length,
      indexDigest,
      ...(start && { start }),
      ...(archive && { archive }),
    },
    'The closing record is of another file.',
  );
  assert.equal(missing.size, 0, 'Inputs are missing.');
  const rootAt = (at: number) => hashOf(known, 0, at);
  return { header, origin, size, root, start, end, run, rootAt, records: indices.length + 1 };
}

function assertTrusted({ header, origin }, key) {
  assert(origin === key.origin && isSigned(header.checkpoint, key), 'The key has not signed it.');
}

/** Gives the number of records in one export. */
export function verifyAgain(text: string, key: string) {
  const file = read(text);
  assertTrusted(file, keyOf(key));
  return file.records;
}

/** Takes archives and a later export in any order, and gives the indices that they cover. */
export function verifyHistoryAgain(texts: string[], key: string) {
  const files = texts.map(read);
  assert(
    files.every(({ end }) => end !== undefined),
    'A file has no run.',
  );
  files.sort((one, other) => one.end - other.end);
  const [last, trusted] = [files.at(-1)!, keyOf(key)];
  assertTrusted(last, trusted);
  const retired = retiredBy(last.header.keyChanges ?? [], trusted);

  for (const [at, { header, origin, size, root, end, rootAt }] of files.slice(0, -1).entries()) {
    const later = files.slice(at + 1);
    assert(header.archive, 'Only the last file may be no archive.');
    assert(later[0].start <= end, `No file has record ${end}.`);
    assert(later[0].rootAt(end).equals(rootAt(end)), 'The files are of two histories.');

    const isBy = ({ encoded }) => isSigned(header.checkpoint, { origin, encoded });
    if (isBy(trusted)) continue;
    assert(
      retired.some((old) => size <= old.size && isBy(old)),
      'No key has signed an archive.',
    );
    const reaching = later.find((file) => file.start <= size && size <= file.end);
    assert(reaching?.rootAt(size).equals(root), 'Only a retired key vouches for an archive.');
  }

  const [{ start }] = files;
  const chains = new Map();
  let next = start;
  for (const file of files) {
    for (const { chain, seq, prev, hash } of file.run.slice(next - file.start)) {
      const expected = chains.get(chain) ?? (start > 0 && seq > 0 ? [seq, prev] : [0, null]);
      assert.deepEqual([seq, prev], expected, `The chain ${chain} is broken.`);
      chains.set(chain, [seq + 1, hash]);
    }
    next = file.end;
  }
  return { start, end: last.end };
}
