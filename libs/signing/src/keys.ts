import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
  sign,
  verify,
} from 'node:crypto';
import { base64urlnopad } from '@scure/base';

/** RFC 8410: what precedes a 32-byte seed in PKCS #8. */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');
const KEY_BYTES = 32;

export interface Jwk {
  kty: 'OKP';
  crv: 'Ed25519';
  x: string;
  kid: string;
  alg: 'EdDSA';
}

/** Plain Ed25519 over the UTF-8 of a text, as base64url. The private key may be on another host. */
export type Sign = (text: string) => Promise<string>;

export interface Signer {
  kid: string;
  sign: Sign;
}

function privateKeyOf(seed: Uint8Array): KeyObject {
  return createPrivateKey({
    key: Buffer.concat([PKCS8_PREFIX, seed]),
    format: 'der',
    type: 'pkcs8',
  });
}

export function publicKeyOf(seed: Uint8Array): Uint8Array {
  const spki = createPublicKey(privateKeyOf(seed)).export({ format: 'der', type: 'spki' });
  return spki.subarray(-KEY_BYTES);
}

/** As JWKs, which OpenSSL writes without looking for an encoder. That takes most of `publicKeyOf`'s time. */
export function generateKeyPair(): { seed: Buffer; publicKey: Buffer } {
  // Node's types lack this format.
  const encodings = { publicKeyEncoding: { format: 'jwk' }, privateKeyEncoding: { format: 'jwk' } };
  const pair: unknown = generateKeyPairSync('ed25519', encodings as object);
  const { d, x } = (pair as { privateKey: Record<'d' | 'x', string> }).privateKey;
  return { seed: Buffer.from(d, 'base64url'), publicKey: Buffer.from(x, 'base64url') };
}

/** For a key in this process. Without its public half, reading the key costs ten signatures. */
export function signingWith(seed: Uint8Array, publicKey?: Uint8Array): Sign {
  const key = publicKey
    ? createPrivateKey({
        key: { ...toJwk(publicKey, ''), d: base64urlnopad.encode(seed) },
        format: 'jwk',
      })
    : privateKeyOf(seed);
  return async (text) => sign(null, Buffer.from(text), key).toString('base64url');
}

/**
 * ARP signs terms, notices and revocation lists as plain text, which is not JOSE. A signature has
 * one spelling only: padding or stray bits make it invalid.
 */
export function verifyBytes(publicKey: Uint8Array, text: string, signature: string): boolean {
  try {
    const key = { kty: 'OKP', crv: 'Ed25519', x: base64urlnopad.encode(publicKey) };
    return verify(
      null,
      Buffer.from(text),
      { key, format: 'jwk' },
      base64urlnopad.decode(signature),
    );
  } catch {
    return false;
  }
}

export function toJwk(publicKey: Uint8Array, kid: string): Jwk {
  return { kty: 'OKP', crv: 'Ed25519', x: base64urlnopad.encode(publicKey), kid, alg: 'EdDSA' };
}
