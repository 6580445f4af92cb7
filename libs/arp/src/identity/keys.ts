import { base58 } from '@scure/base';

const MULTICODEC_PREFIX = Uint8Array.of(0xed, 0x01);
const KEY_BYTES = 32;

export function toMultibase(publicKey: Uint8Array): string {
  return `z${base58.encode(Buffer.concat([MULTICODEC_PREFIX, publicKey]))}`;
}

/** Takes the key with or without its multicodec prefix, as ARP's readers do. */
export function fromMultibase(text: string): Uint8Array | undefined {
  if (!/^z[1-9A-HJ-NP-Za-km-z]{32,48}$/.test(text)) return undefined;
  const bytes = base58.decode(text.slice(1));
  const key = bytes.subarray(-KEY_BYTES);
  return bytes.length === KEY_BYTES || toMultibase(key) === text ? key : undefined;
}

export function keyIdOf(did: string, generation = 1): string {
  return `${did}#key-${generation}`;
}
