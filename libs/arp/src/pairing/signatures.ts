import { verifyBytes } from '@handfast/signing';
import { absoluteIn, DidDocument, publicKeysOf, resolveDidKey } from '../identity/did.ts';
import { signedTextOf, type Terms } from './terms.ts';

/** Promises a DID's document, or nothing. It is not asked about a did:key. */
export type ResolveDid = (did: string) => Promise<unknown>;

export interface VerifyOptions {
  resolveDid: ResolveDid;
  now?: Date;
}

export type Verdict = { ok: true; reason?: undefined } | { ok: false; reason: string };

/** With a `kid`, only that key of the signer's document is tried. */
export interface Signature {
  value: string;
  kid?: string;
}

export const refuse = (reason: string): Verdict => ({ ok: false, reason });

/** A did:key has no host and names nobody, so it is its own owner. */
export function ownerIn(document: DidDocument | undefined): string | undefined {
  return document?.id.startsWith('did:key:') ? document.id : document?.principal?.did;
}

export async function documentOf(
  did: string,
  resolveDid: ResolveDid,
): Promise<DidDocument | undefined> {
  if (did.startsWith('did:key:')) return resolveDidKey(did);
  const document = DidDocument.safeParse(await resolveDid(did)).data;
  return document?.id === did ? document : undefined;
}

export async function verifySignature(
  signer: string,
  text: string,
  signature: Signature | undefined,
  resolveDid: ResolveDid,
): Promise<Verdict> {
  if (!signature) return refuse(`${signer} has not signed.`);
  const document = await documentOf(signer, resolveDid);
  if (!document) return refuse(`${signer} cannot be resolved.`);
  const { kid, value } = signature;
  const ok = publicKeysOf(document).some(
    ([id, key]) => absoluteIn(document, kid ?? id) === id && verifyBytes(key, text, value),
  );
  return ok ? { ok } : refuse(`The signature of ${signer} does not verify.`);
}

/**
 * Whether the terms are in date, and signed by the owner of each of `parties`. An owner is whom the
 * agent's own document names, so a stranger cannot issue terms for it, and two agents with one owner
 * need one signature.
 */
export async function verifyTerms(
  terms: Terms,
  parties: ('subject' | 'audience')[],
  signatureOf: (owner: string) => Signature | undefined,
  { resolveDid, now = new Date() }: VerifyOptions,
): Promise<Verdict> {
  if (!(now.getTime() < Date.parse(terms.expires)))
    return refuse(`The terms expired at ${terms.expires}.`);
  const text = signedTextOf(terms);
  for (const party of parties) {
    const owner = ownerIn(await documentOf(terms[party], resolveDid));
    if (!owner) return refuse(`The owner of ${terms[party]} cannot be resolved.`);
    if (party === 'subject' && owner !== terms.issuer) {
      return refuse(`The issuer ${terms.issuer} does not own ${terms.subject}.`);
    }
    const verdict = await verifySignature(owner, text, signatureOf(owner), resolveDid);
    if (!verdict.ok) return verdict;
  }
  return { ok: true };
}
