import { createHash } from 'node:crypto';
import type { DidDocument } from './did.ts';
import { fromMultibase } from './keys.ts';

/** SHA-256 of a multibase key's 32 bytes, as revocation lists write it. */
export function fingerprintOf(publicKey: string): string | undefined {
  const key = fromMultibase(publicKey);
  return key && `sha256:${createHash('sha256').update(key).digest('hex')}`;
}

export function fingerprintsOf(document: DidDocument | undefined): string[] {
  return (document?.verificationMethod ?? []).flatMap(
    ({ publicKeyMultibase = '' }) => fingerprintOf(publicKeyMultibase) ?? [],
  );
}
