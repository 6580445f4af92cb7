import { hash, randomUUID } from 'node:crypto';

export function sha256(bytes: string | Uint8Array): string {
  return hash('sha256', bytes);
}

export function contentDigestOf(salt: string, body: string | Uint8Array): string {
  return sha256(typeof body === 'string' ? salt + body : Buffer.concat([Buffer.from(salt), body]));
}

/**
 * A digest that may be kept for ever. The salt is stored and erased with the body, so afterwards
 * not even a correct guess at the body can be confirmed.
 */
export function commitTo(body: string): { salt: string; digest: string } {
  const salt = randomUUID();
  return { salt, digest: contentDigestOf(salt, body) };
}
