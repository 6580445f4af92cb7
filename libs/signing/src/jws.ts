// JWS, RFC 7515, with Ed25519.
import { decodeJson, encodeJson, stringifyJson } from '@handfast/json';
import { flattenedVerify, type JWK } from 'jose';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { type Sign, verifyBytes } from './keys.ts';

/** The three parts, as base64url. They prove nothing until the signature is verified. */
export interface Jws {
  protected: string;
  payload: string;
  signature: string;
}

const encode = (text: string): string => Buffer.from(text).toString('base64url');

/** jose signs only with a private key in this process, so the signing input is joined here. */
export async function signJws(header: object, text: string, sign: Sign): Promise<Jws> {
  const [encoded, payload] = [encodeJson(header), encode(text)];
  return { protected: encoded, payload, signature: await sign(`${encoded}.${payload}`) };
}

export async function signCompact(header: object, claims: object, sign: Sign): Promise<string> {
  const jws = await signJws(header, stringifyJson(claims), sign);
  return `${jws.protected}.${jws.payload}.${jws.signature}`;
}

/** `plainBase64` also takes that alphabet and its padding. */
export function readCompact(compact: string, { plainBase64 = false } = {}): Jws | undefined {
  const [header = '', payload = '', signature, extra] = compact.split('.', 4);
  const stray = plainBase64 ? /[^\w.=+/-]/ : /[^\w.-]/;
  if (signature === undefined || extra !== undefined || stray.test(compact)) return undefined;
  return { protected: header, payload, signature };
}

/** Gives a signature the content that was detached from it (appendix F). */
export function attach(detached: Omit<Jws, 'payload'>, text: string): Jws {
  return { protected: detached.protected, payload: encode(text), signature: detached.signature };
}

/** What every header must say. */
export const KeyedHeader = z.object({ alg: z.literal('EdDSA'), kid: z.string() });
/** For what is a credential: `typ` keeps one kind from passing for another, and we know no `crit`. */
export const TypedHeader = KeyedHeader.extend({ typ: z.string(), crit: z.never().optional() });

export function headerOf<Header>(encoded: string, schema: z.ZodType<Header>): Header | undefined {
  return schema.safeParse(decodeJson(encoded)).data;
}

/** jose imports a key once for each object that it is given. */
const jwks = new LRUCache<string, JWK>({
  max: 1_000,
  memoMethod: (x) => ({ kty: 'OKP', crv: 'Ed25519', x }),
});
/** jose would take a signature with padding or stray bits. */
const ONE_SPELLING = /^[\w-]{85}[AQgw]$/;

/** Runs in Node's thread pool. The caller checks the header first, with `headerOf`. */
export async function verifyJws(jws: Jws, publicKey: Uint8Array): Promise<boolean> {
  if (!ONE_SPELLING.test(jws.signature)) return false;
  const key = jwks.memo(Buffer.from(publicKey).toString('base64url'));
  return flattenedVerify(jws, key).then(
    () => true,
    () => false,
  );
}

/**
 * jose has no synchronous form, which the library's `verifyCard` and `verifyRecord` need. This also
 * costs less CPU on Node 20.
 */
export function verifyJwsSync(jws: Jws, publicKey: Uint8Array): boolean {
  return verifyBytes(publicKey, `${jws.protected}.${jws.payload}`, jws.signature);
}
