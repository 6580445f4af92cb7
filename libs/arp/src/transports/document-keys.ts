import type { DidDocument } from '../identity/did.ts';
import { fromMultibase } from '../identity/keys.ts';

/** The keys that a DID document lists for one use, by key id. During a rotation there are two. */
export function keysFor(
  document: DidDocument,
  use: 'authentication' | 'assertionMethod',
): Map<string, Uint8Array> {
  const absolute = (id: unknown): unknown =>
    typeof id === 'string' && id.startsWith('#') ? document.id + id : id;
  const listed = new Set([document[use]].flat().map(absolute));
  const keys = new Map<string, Uint8Array>();
  for (const { id, publicKeyMultibase = '' } of document.verificationMethod) {
    const key = listed.has(absolute(id)) && fromMultibase(publicKeyMultibase);
    if (key) keys.set(absolute(id) as string, key);
  }
  return keys;
}
