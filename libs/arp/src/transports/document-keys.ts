import { absoluteIn, type DidDocument, publicKeysOf } from '../identity/did.ts';

/** The keys that a DID document lists for one use, by key id. During a rotation there are two. */
export function keysFor(
  document: DidDocument,
  use: 'authentication' | 'assertionMethod',
): Map<string, Uint8Array> {
  const listed = [document[use]]
    .flat()
    .map((id) => typeof id === 'string' && absoluteIn(document, id));
  return new Map(publicKeysOf(document).filter(([id]) => listed.includes(id)));
}
