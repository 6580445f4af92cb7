import { createHash } from 'node:crypto';
import { type DidDocument, publicKeysOf } from './did.ts';
import { fromMultibase } from './keys.ts';

const digestOf = (key: Uint8Array): string =>
  `sha256:${createHash('sha256').update(key).digest('hex')}`;

/** SHA-256 of a multibase key's 32 bytes, as revocation lists write it. */
export function fingerprintOf(publicKey: string): string | undefined {
  const key = fromMultibase(publicKey);
  return key && digestOf(key);
}

export function fingerprintsOf(document: DidDocument | undefined): string[] {
  return document ? publicKeysOf(document).map(([, key]) => digestOf(key)) : [];
}
