import { generateKeyPairSync, sign } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { checkpointTextOf, openCheckpoint, signatureLineOf } from './checkpoint.ts';
import { Declarations } from './export/declarations.ts';
import { openHeader } from './export/header.ts';
import { followKey, keyChangeTextOf, openKeyChange, withHistory } from './key-change.ts';
import { Frontier } from './merkle/proofs.ts';

const origin = 'gateway.example/ledger';
const root = Buffer.alloc(32, 1);
const [a, b, c, thief] = Array.from({ length: 4 }, () => {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const x = publicKey.export({ format: 'der', type: 'spki' }).subarray(-32);
  return { name: origin, publicKey: x, privateKey };
});
type Key = typeof a;

const noteOf = (text: string, signers: Key[]) =>
  `${text}\n${signers.map((key) => signatureLineOf(key, sign(null, Buffer.from(text), key.privateKey))).join('')}`;
const change = (from: Key, to: Key, size: number, signers = [from, to]) =>
  noteOf(keyChangeTextOf({ from, to, size, root }), signers);
const checkpoint = (key: Key, size: number) =>
  noteOf(checkpointTextOf({ origin, size, root }), [key]);
const history = [change(a, b, 10), change(b, c, 20)];

it('needs the signatures of both keys, over the size too', () => {
  for (const signer of [a, b])
    expect(() => openKeyChange(change(a, b, 10, [signer]))).toThrow('not signed with this key');
  expect(() => openKeyChange(history[0].replace('\n10\n', '\n99\n'))).toThrow('altered');
});

it('follows a key through each of its successors', () => {
  expect(followKey(a, history).key.publicKey).toEqual(c.publicKey);
  expect(followKey(thief, history).changes).toEqual([]);
});

it('counts each retired key only up to its own record', () => {
  const key = withHistory(c, history);
  for (const [signer, last] of [
    [a, 10],
    [b, 20],
  ] as const) {
    expect(openCheckpoint(checkpoint(signer, last), key).size).toBe(last);
    expect(() => openCheckpoint(checkpoint(signer, last + 1), key)).toThrow('retired after');
  }
});

it('takes no word of a stolen key for its own life', () => {
  const key = withHistory(c, [...history, change(a, thief, 99), change(thief, a, 99)]);
  expect(() => openCheckpoint(checkpoint(a, 99), key)).toThrow('retired after 10');
  expect(() => openCheckpoint(checkpoint(thief, 5), key)).toThrow('not signed with this key');
});

it('lets no key outlive its successor, though both are stolen', () => {
  const key = withHistory(c, [history[0], change(a, b, 99), history[1]]);
  expect(() => openCheckpoint(checkpoint(a, 99), key)).toThrow('retired after 10');
});

it('refuses an export that a retired key has signed past its record', () => {
  const open = (size: number) =>
    openHeader({ checkpoint: checkpoint(a, size), keyChanges: history } as any, a, undefined);
  expect(open(10).size).toBe(10);
  expect(() => open(11)).toThrow('retired at record 10');
});

describe("an export's declarations", () => {
  const leaf = Buffer.alloc(32, 7);
  const before = new Frontier();
  for (let count = 0; count < 3; count += 1) before.add(leaf);
  const declared = (size: number, over = before.root()) =>
    noteOf(keyChangeTextOf({ from: a, to: b, size, root: over }), [a, b]);
  const real = declared(3);

  /** Five records, of which the fourth holds `declaration`. */
  function verify(listed: string[], declaration: string, key = b, indices = [0, 1, 2, 3, 4]) {
    const declarations = new Declarations(key, listed);
    const frontier = indices.length === 5 ? new Frontier() : undefined;
    for (const index of indices) {
      const type = index === 3 ? 'LedgerKeyRotated' : 'Other';
      declarations.add(index, { type, data: { declaration } } as any, frontier);
      frontier?.add(leaf);
    }
  }

  it('hold in a whole export, in a part, and beside one from after the export', () => {
    for (const indices of [undefined, [3, 4], [0, 4]])
      expect(() => verify([real, change(b, c, 20)], real, b, indices)).not.toThrow();
  });

  it.each([
    ['left out of the header', [], real, 'disagree'],
    ['only in the header', [change(thief, a, 1), real], real, 'disagree'],
    ['changed in the header', [change(thief, b, 3)], real, 'disagree'],
    ['listed twice', [real, real], real, 'repeated'],
    ['replayed at another record', [declared(9)], declared(9), 'disagree'],
    ['replayed over other records', [declared(3, root)], declared(3, root), 'rewritten'],
  ])('are refused if one is %s', (_, listed, declaration, complaint) => {
    expect(() => verify(listed, declaration)).toThrow(complaint);
  });

  it('retire the trusted key, whatever the header says', () => {
    expect(() => verify([], real, a)).toThrow('retired at record 3');
  });
});
