import { createHash, randomUUID } from 'node:crypto';

export function sha256(...parts: (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
}

export function contentDigestOf(salt: string, body: string): string {
  return sha256(salt, body);
}

/**
 * A digest that may be kept for ever. The salt is stored and erased with the body, so afterwards
 * not even a correct guess at the body can be confirmed.
 */
export function commitTo(body: string): { salt: string; digest: string } {
  const salt = randomUUID();
  return { salt, digest: contentDigestOf(salt, body) };
}
