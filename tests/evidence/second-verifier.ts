// A verifier written from docs/reference/export-format.md, with none of the product's code.
// It shows that the page is enough. It checks the signatures, the tree and the digests,
// and is no full verifier.
import assert from 'node:assert/strict';
import { createHash, createPublicKey, verify } from 'node:crypto';

const sha = (...parts) =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest();
const bytes = (base64) => Buffer.from(base64, 'base64');

function openCheckpoint(note, key) {
  const [, name, encoded] = /^([^+]+)\+\w{8}\+(.+)$/.exec(key)!;
  const [text, signed] = note.split('\n\n');
  const x = bytes(encoded).subarray(1).toString('base64url');
  const publicKey = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' });
  assert(
    verify(null, Buffer.from(`${text}\n`), publicKey, bytes(signed.split(' ')[2]).subarray(4)),
  );
  const [origin, size, root] = text.split('\n');
  assert.equal(origin, name);
  return { size: Number(size), root: bytes(root) };
}

/** `known` holds the hashes that earlier proofs have shown, by the leaves that each covers. */
function prove(known, index, leaf, proof, start, end) {
  const descend = (from, to) => {
    if (to - from === 1) return leaf;
    const middle = from + 2 ** Math.ceil(Math.log2(to - from) - 1);
    const sibling = proof.pop();
    if (index >= middle) return sha(Buffer.of(1), sibling, descend(middle, to));
    known.set(`${middle} ${to}`, sibling);
    return sha(Buffer.of(1), descend(from, middle), sibling);
  };
  assert.deepEqual(descend(start, end), known.get(`${start} ${end}`));
  assert.equal(proof.length, 0);
}

export function verifyAgain(text: string, key: string) {
  const [first, ...lines] = text.trimEnd().split('\n');
  const header = JSON.parse(first);
  const { size, root } = openCheckpoint(header.checkpoint, key);
  const known = new Map([[`0 ${size}`, root]]);
  const [indices, exhibits, missing] = [[] as number[], new Set(), new Set()];
  let record;

  for (const line of lines) {
    const { exhibit, digest, text: body, index, proof, size: length, salt } = JSON.parse(line);
    if (exhibit) {
      assert.equal(sha(body).toString('hex'), digest);
      exhibits.add(digest);
      continue;
    }
    const rest = Buffer.from(line.slice(line.indexOf('"record":') + 9));
    const [start, end] = [...known.keys()]
      .map((span) => span.split(' ').map(Number))
      .filter(([from, to]) => from <= index && index < to)
      .sort((a, b) => a[1] - a[0] - (b[1] - b[0]))[0];
    prove(known, index, sha(Buffer.of(0), rest.subarray(0, length)), proof.map(bytes), start, end);
    indices.push(index);

    record = JSON.parse(rest.subarray(0, length).toString());
    if (record.type === 'InputsErased') record.data.positions.forEach((one) => missing.delete(one));
    if (record.kind !== 'decision') continue;
    const { termsDigest, snapshot, guardrails = [] } = record.data;
    for (const named of [termsDigest, snapshot, ...guardrails.map((one) => one.digest)])
      assert(named === null || exhibits.has(named));
    if (!salt) missing.add(record.source.position);
    else
      assert.equal(sha(salt, rest.subarray(length + 57, -1)).toString('hex'), record.contentDigest);
  }

  assert.equal(indices.pop(), size - 1);
  assert.deepEqual([record.type, record.source.log, missing.size], ['ExportClosed', 'ledger', 0]);
  const indexDigest = sha(indices.map((index) => `${index}\n`).join('')).toString('hex');
  assert.deepEqual(record.data, { ...header.scope, count: indices.length, indexDigest });
  return indices.length + 1;
}
