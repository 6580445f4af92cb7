import { createHash } from 'node:crypto';
import canonicalize from 'canonicalize';
import { stringifyJson } from './exact-numbers.ts';

/** RFC 8785. */
export function canonicalJson(value: object): string {
  return canonicalize(value) as string;
}

/** How ARP writes the hash of a JSON value. */
export function checksumOf(value: object): string {
  return `sha256:${createHash('sha256').update(canonicalJson(value)).digest('hex')}`;
}

export function encodeJson(value: object): string {
  return Buffer.from(stringifyJson(value)).toString('base64url');
}

export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Gives nothing unless `text` is base64url of JSON. */
export function decodeJson(text: string): unknown {
  if (!/^[\w-]+={0,2}$/.test(text)) return undefined;
  return tryParseJson(Buffer.from(text, 'base64url').toString());
}
