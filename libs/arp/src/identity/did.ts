import { z } from 'zod';
import { fromMultibase, keyIdOf, toMultibase } from './keys.ts';

export const Did = z
  .string()
  .max(512)
  .regex(/^did:[a-z0-9]+:[A-Za-z0-9._:%-]+$/, 'expected a DID, such as did:web:ada.agent');

/** What ARP reads from a DID document. Other members are kept. */
export const DidDocument = z.looseObject({
  id: z.string(),
  verificationMethod: z.array(
    z.looseObject({ id: z.string(), publicKeyMultibase: z.string().optional() }),
  ),
  /** An agent's owner. */
  principal: z.looseObject({ did: z.string() }).optional(),
});
export type DidDocument = z.infer<typeof DidDocument>;

const Ed25519Jwk = z.object({
  kty: z.literal('OKP'),
  crv: z.literal('Ed25519'),
  x: z.string().regex(/^[\w-]{43}$/),
  // DID Core 5.2.1 forbids the private key here, and anyone could sign with one that is published.
  d: z.never().optional(),
});

/** A DID URL may be given relative to its document (DID Core 3.2.2). */
export const absoluteIn = ({ id }: DidDocument, reference: string): string =>
  reference.startsWith('#') ? id + reference : reference;

/** A document's Ed25519 keys with their ids, whether written in multibase or as JWKs. */
export function publicKeysOf(document: DidDocument): [string, Uint8Array][] {
  return document.verificationMethod.flatMap(({ id, publicKeyMultibase, publicKeyJwk }) => {
    const x = Ed25519Jwk.safeParse(publicKeyJwk).data?.x;
    const key = publicKeyMultibase
      ? fromMultibase(publicKeyMultibase)
      : x && Buffer.from(x, 'base64url');
    return key ? [[absoluteIn(document, id), key]] : [];
  });
}

export interface PublishedKey {
  kid: string;
  /** Multibase. */
  publicKey: string;
}

/** One key alone has ARP's usual id. */
export function keyDocumentOf(
  did: string,
  controller: string,
  published: string | PublishedKey[],
): DidDocument {
  const keys =
    typeof published === 'string' ? [{ kid: keyIdOf(did), publicKey: published }] : published;
  const ids = keys.map(({ kid }) => kid);
  return {
    '@context': ['https://www.w3.org/ns/did/v1'],
    id: did,
    controller,
    verificationMethod: keys.map(({ kid, publicKey }) => ({
      id: kid,
      type: 'Ed25519VerificationKey2020',
      controller: did,
      publicKeyMultibase: publicKey,
    })),
    authentication: ids,
    assertionMethod: ids,
    keyAgreement: ids,
  };
}

export function resolveDidKey(did: string): DidDocument | undefined {
  const key = fromMultibase(did.slice('did:key:'.length));
  const multibase = key && toMultibase(key);
  return multibase && did === `did:key:${multibase}`
    ? keyDocumentOf(did, did, multibase)
    : undefined;
}

/** The did:web whose document is `did.json` under this URL. */
export function didWebOf(baseUrl: string): string {
  const { host, pathname } = new URL(baseUrl);
  return ['did:web', encodeURIComponent(host), ...pathname.split('/').filter(Boolean)].join(':');
}
