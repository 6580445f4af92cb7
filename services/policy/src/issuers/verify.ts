import { type IssuerTerms, SUBJECT, type TokenPurpose } from '@handfast/contracts';
import type { TokenFault } from '@handfast/decision';
import { decodeJwt, errors, type JWTPayload, jwtVerify, type JWTVerifyOptions } from 'jose';
import type { Keys, KeySet } from './key-set.ts';

/** None is symmetric, or whoever knew an issuer's public key could sign with it. */
const ALGORITHMS = [
  ...['RS', 'PS', 'ES'].flatMap((family) => [256, 384, 512].map((bits) => `${family}${bits}`)),
  'EdDSA',
  'Ed25519',
];
/** A new token may come from a clock that is ahead. Its end is given no such grace. */
const SKEW_S = 60;

export interface Trusted {
  terms: IssuerTerms;
  keySet: Pick<KeySet, 'current' | 'search'>;
}

export interface Verified {
  by: Trusted;
  /** Those that verified it. */
  keys: Keys;
  claims: JWTPayload & { sub: string; exp: number };
}

export const hasExpired = ({ claims }: Verified): boolean => claims.exp * 1000 <= Date.now();

/** A JWT-SVID need have no `iss`, and the trust domain in its subject then says whose it is. */
function isBy({ issuer }: IssuerTerms, { iss, sub }: JWTPayload): boolean {
  if (!issuer.startsWith('spiffe://')) return iss === issuer;
  return typeof sub === 'string' && sub.startsWith(`${issuer.replace(/\/$/, '')}/`);
}

/** Several clusters may go by one `iss`, and only their keys tell them apart. */
function candidatesFor(
  claims: JWTPayload,
  purpose: TokenPurpose,
  all: Trusted[],
): Trusted[] | TokenFault {
  const named = all.filter(({ terms }) => isBy(terms, claims));
  if (named.length === 0) return 'unknown_issuer';
  const meant = named.filter(({ terms }) => [claims.aud].flat().includes(terms.audience));
  if (meant.length === 0) return 'other_audience';
  // A token that could be a workload's and a user's is taken as neither.
  return meant.every(({ terms }) => terms.for === purpose) ? meant : 'other_purpose';
}

async function check(
  token: string,
  keys: Parameters<typeof jwtVerify>[1],
): Promise<TokenFault | 'valid'> {
  const options: JWTVerifyOptions = {
    algorithms: ALGORITHMS,
    requiredClaims: ['exp'],
    clockTolerance: SKEW_S,
  };
  try {
    await jwtVerify(token, keys, options);
    return 'valid';
  } catch (error) {
    if (error instanceof errors.JWKSMultipleMatchingKeys) {
      for await (const key of error) {
        const found = await check(token, () => key);
        if (found !== 'bad_signature') return found;
      }
    }
    if (error instanceof errors.JWTExpired) return 'expired';
    if (error instanceof errors.JWTClaimValidationFailed)
      return error.claim === 'nbf' ? 'early' : 'malformed';
    return error instanceof errors.JOSEAlgNotAllowed ? 'other_algorithm' : 'bad_signature';
  }
}

/** Throws only if the token may be that of an issuer whose keys cannot be had. */
async function verifyAmong(
  token: string,
  claims: Verified['claims'],
  candidates: Trusted[],
): Promise<Verified | TokenFault> {
  let outage: unknown;
  const tried = new Set<Keys>();
  for (const step of ['current', 'search'] as const) {
    for (const by of candidates) {
      const keys = await by.keySet[step]().catch((error: unknown) => void (outage = error));
      if (!keys || tried.has(keys)) continue;
      tried.add(keys);
      const found = await check(token, keys);
      if (found === 'bad_signature') continue;
      return found === 'valid' ? { by, keys, claims } : found;
    }
  }
  if (outage) throw outage;
  return 'bad_signature';
}

/** The signature covers the very claims by which the issuer was chosen. */
export async function verifyToken(
  token: string,
  purpose: TokenPurpose,
  trusted: Trusted[],
): Promise<Verified | TokenFault> {
  let claims: JWTPayload;
  try {
    claims = decodeJwt(token);
  } catch {
    return 'malformed';
  }
  const candidates = candidatesFor(claims, purpose, trusted);
  if (typeof candidates === 'string') return candidates;
  const { sub, exp } = claims;
  if (typeof sub !== 'string' || !SUBJECT.test(sub) || typeof exp !== 'number') return 'malformed';
  // It is good only with a proof of its key (RFC 7800), and we are shown none.
  if (claims['cnf'] !== undefined) return 'bound_to_key';
  const found = await verifyAmong(token, { ...claims, sub, exp }, candidates);
  return typeof found !== 'string' && hasExpired(found) ? 'expired' : found;
}
