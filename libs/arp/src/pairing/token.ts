import { decodeJson, encodeJson, portable, tryParseJson } from '@handfast/json';
import { z } from 'zod';
import { refuse, type Verdict, type VerifyOptions, verifyTerms } from './signatures.ts';
import { Terms } from './terms.ts';

/** The terms, with each owner's signature by DID. */
export const ConnectionToken = Terms.extend({ sigs: portable(z.record(z.string(), z.string())) });
export type ConnectionToken = z.infer<typeof ConnectionToken>;

export function encodeBearer(token: ConnectionToken): string {
  return encodeJson(token);
}

/** The credential in an `Authorization` header, if its scheme is Bearer. */
export function bearerOf(authorization: string | undefined): string | undefined {
  const header = authorization?.trim() ?? '';
  // A token can be many kilobytes, so only the scheme is matched.
  const [scheme] = /^bearer\s+/i.exec(header) ?? [];
  return scheme && header.slice(scheme.length);
}

/** Reads a token, as base64url or raw JSON. It proves nothing until it is verified. */
export function decodeBearer(bearer: string): ConnectionToken | undefined {
  return ConnectionToken.safeParse(
    bearer.startsWith('{') ? tryParseJson(bearer) : decodeJson(bearer),
  ).data;
}

/**
 * Checks a Connection Token, given as an object or as its bearer: that it is in date, that its
 * issuer owns its subject, and that both owners signed it. Only its gateway knows if it is revoked.
 */
export async function verifyConnectionToken(
  token: unknown,
  options: VerifyOptions,
): Promise<Verdict> {
  const parsed =
    typeof token === 'string' ? decodeBearer(token.trim()) : ConnectionToken.safeParse(token).data;
  if (!parsed) return refuse('This is not a Connection Token.');
  const sigs = new Map(Object.entries(parsed.sigs).map(([did, value]) => [did, { value }]));
  return verifyTerms(parsed, ['subject', 'audience'], (owner) => sigs.get(owner), options);
}
