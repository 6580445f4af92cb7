// Proof of possession, RFC 9449. ARP's token names an agent and not a key, so the binding that the
// RFC puts in `cnf` is made by the caller's DID document instead.
import { createHash, randomUUID } from 'node:crypto';
import { decodeJson } from '@handfast/json';
import {
  headerOf,
  readCompact,
  type Sign,
  signCompact,
  TypedHeader,
  verifyJws,
} from '@handfast/signing';
import { z } from 'zod';
import { toMultibase } from '../identity/keys.ts';
import type { Obligation } from '../scopes/catalog.ts';

/** The obligation by which terms say that the token alone is not enough. */
const REQUIRE_DPOP = 'require_dpop';
/** How far a proof's `iat` may lie from the verifier's clock, either way. */
export const DPOP_WINDOW_MS = 60_000;
const MAX_PROOF_LENGTH = 8_192;

const Header = TypedHeader.omit({ kid: true }).extend({
  typ: z.literal('dpop+jwt'),
  // The second is the name that RFC 9864 gives the same algorithm.
  alg: z.enum(['EdDSA', 'Ed25519']),
  jwk: z.object({
    kty: z.literal('OKP'),
    crv: z.literal('Ed25519'),
    x: z.string().regex(/^[\w-]{43}$/),
    d: z.never().optional(),
  }),
});
const Claims = z.object({
  jti: z.string().min(1).max(256),
  htm: z.string(),
  htu: z.string(),
  iat: z.number(),
  ath: z.string(),
});

/** The request that a proof is for. */
export interface DpopRequest {
  method: string;
  url: string;
  token: string;
}

export type DpopVerdict =
  /** `key` is multibase. Whose key it is, and whether `jti` is new, are still to be checked. */
  | { ok: true; key: string; jti: string }
  | { ok: false; fault: 'malformed' | 'bad_signature' | 'other_request' | 'stale' };

export const requiresDpop = (obligations: Obligation[]): boolean =>
  obligations.some(({ type }) => type === REQUIRE_DPOP);

export const tokenHashOf = (token: string): string =>
  createHash('sha256').update(token).digest('base64url');

/** §4.3: without query or fragment, and with one spelling of each character. */
function targetOf(text: string): string | undefined {
  const url = URL.parse(text);
  const path = url?.pathname.replace(/%[0-9a-f]{2}/gi, (escape) => {
    const character = String.fromCharCode(Number.parseInt(escape.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escape.toUpperCase();
  });
  return url ? url.origin + path : undefined;
}

export function signDpopProof(
  { method, url, tokenHash }: { method: string; url: string; tokenHash: string },
  { publicKey, sign }: { publicKey: Uint8Array; sign: Sign },
  now: Date,
): Promise<string> {
  const jwk = { kty: 'OKP', crv: 'Ed25519', x: Buffer.from(publicKey).toString('base64url') };
  const iat = Math.floor(now.getTime() / 1000);
  const claims = { jti: randomUUID(), htm: method, htu: targetOf(url), iat, ath: tokenHash };
  return signCompact({ typ: 'dpop+jwt', alg: 'EdDSA', jwk }, claims, sign);
}

/** All of §4.3 that needs no state. */
export async function verifyDpopProof(
  proof: string,
  request: DpopRequest,
  now: Date,
): Promise<DpopVerdict> {
  const jws = proof.length <= MAX_PROOF_LENGTH ? readCompact(proof) : undefined;
  const header = jws && headerOf(jws.protected, Header);
  const claims = jws && Claims.safeParse(decodeJson(jws.payload)).data;
  if (!header || !claims) return { ok: false, fault: 'malformed' };
  const target = targetOf(claims.htu);
  if (
    claims.htm !== request.method ||
    !target ||
    target !== targetOf(request.url) ||
    claims.ath !== tokenHashOf(request.token)
  ) {
    return { ok: false, fault: 'other_request' };
  }
  if (Math.abs(claims.iat * 1000 - now.getTime()) > DPOP_WINDOW_MS)
    return { ok: false, fault: 'stale' };
  const key = Buffer.from(header.jwk.x, 'base64url');
  return (await verifyJws(jws, key))
    ? { ok: true, key: toMultibase(key), jti: claims.jti }
    : { ok: false, fault: 'bad_signature' };
}
