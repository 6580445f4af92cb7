import { decodeJson } from '@handfast/json';
import { headerOf, KeyedHeader, readCompact } from '@handfast/signing';
import { z } from 'zod';
import {
  refuse,
  type Verdict,
  type VerifyOptions,
  verifySignature,
} from '../pairing/signatures.ts';

const Claims = z.object({
  iss: z.string(),
  sub: z.string(),
  exp: z.int().min(0).max(8e12),
  vc: z.object({ credentialSubject: z.object({ id: z.string(), representedBy: z.string() }) }),
});

/** When a representation JWT says that it runs out. This alone proves nothing. */
export function expiryOfRepresentation(jwt: string): Date | undefined {
  const claims = Claims.safeParse(decodeJson(jwt.split('.')[1] ?? '')).data;
  return claims && new Date(claims.exp * 1000);
}

/** Any DID document can name anyone as its owner. This is the owner's own word for it. */
export async function verifyRepresentation(
  jwt: string,
  { agent, principal }: { agent: string; principal: string },
  { resolveDid, now = new Date() }: VerifyOptions,
): Promise<Verdict> {
  const jws = readCompact(jwt.trim(), { plainBase64: true });
  const kid = jws && headerOf(jws.protected, KeyedHeader)?.kid;
  const claims = jws && Claims.safeParse(decodeJson(jws.payload)).data;
  if (!kid || !claims) return refuse('It is not a representation JWT.');
  const { id, representedBy } = claims.vc.credentialSubject;
  if (claims.sub !== agent || id !== agent) return refuse('It is about another agent.');
  if (claims.iss !== principal || representedBy !== principal)
    return refuse(`It was not issued by ${principal}.`);
  if (claims.exp * 1000 <= now.getTime()) return refuse('It has expired.');
  return verifySignature(
    principal,
    `${jws.protected}.${jws.payload}`,
    { kid, value: jws.signature },
    resolveDid,
  );
}
