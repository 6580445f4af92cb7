import { generateKeyPairSync, sign } from 'node:crypto';
import { expect, it } from 'vitest';
import { checkpointTextOf, openCheckpoint, signatureLineOf } from './checkpoint.ts';
import { followKey, keyChangeTextOf, openKeyChange, withHistory } from './key-change.ts';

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
