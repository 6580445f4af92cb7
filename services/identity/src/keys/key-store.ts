import { fromMultibase, toMultibase } from '@handfast/arp';
import type { StoredKey } from '@handfast/contracts';
import { generateKeyPair, type Sign, signingWith } from '@handfast/signing';
import { Injectable } from '@nestjs/common';
import { Secrets } from './secrets.ts';

export interface SealedKey {
  /** Multibase. */
  publicKey: string;
  sealedSeed: string;
}

/** Whether the gateway can sign with it. If not, its owner holds it. */
export const isOurs = (key: StoredKey): boolean => key.sealedSeed !== undefined;

/** Makes the gateway's Ed25519 keys, and signs with them. */
@Injectable()
export class KeyStore {
  constructor(private readonly secrets: Secrets) {}

  async generateKey(): Promise<SealedKey> {
    const { seed, publicKey: bytes } = generateKeyPair();
    const publicKey = toMultibase(bytes);
    return { publicKey, sealedSeed: this.secrets.seal(`key ${publicKey}`, seed) };
  }

  /** A new key of ours or, given a did:key, the public half of one that its owner holds. */
  async keyFor(held: string | undefined, _use?: 'owners'): Promise<StoredKey> {
    return held ? { publicKey: held.slice('did:key:'.length) } : this.generateKey();
  }

  /** The key is opened at its first signature, and stays open for as long as the result is kept. */
  signerOf(key: SealedKey): Sign;
  signerOf(key: StoredKey): Sign | undefined;
  signerOf({ publicKey, sealedSeed }: StoredKey): Sign | undefined {
    if (!sealedSeed) return undefined;
    let sign: Sign | undefined;
    return async (text) =>
      (sign ??= signingWith(
        this.secrets.open(`key ${publicKey}`, sealedSeed),
        fromMultibase(publicKey),
      ))(text);
  }
}
