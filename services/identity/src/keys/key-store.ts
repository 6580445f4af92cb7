import { hash, randomBytes } from 'node:crypto';
import { fromMultibase, toMultibase } from '@handfast/arp';
import type { StoredKey } from '@handfast/contracts';
import { SETTINGS } from '@handfast/service';
import { generateKeyPair, type Sign, signingWith } from '@handfast/signing';
import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Kms } from '../kms/kms.ts';
import type { KeyUse, VaultSettings } from '../kms/settings.ts';
import { Secrets } from './secrets.ts';

/** A key that the gateway can sign with. `publicKey` is multibase. */
export type OurKey = { publicKey: string } & ({ sealedSeed: string } | { vaultKey: string });

/** Whether the gateway can sign with it. If not, its owner holds it. */
export const isOurs = (key: StoredKey): key is OurKey =>
  (key.sealedSeed ?? key.vaultKey) !== undefined;

/** Makes the gateway's Ed25519 keys, and signs with them. */
@Injectable()
export class KeyStore {
  /** Public documents are signed as they are asked for, and strangers must not keep Vault busy. */
  private readonly signedInVault = new LRUCache<string, Promise<Buffer>>({ max: 20_000 });

  constructor(
    @Inject(SETTINGS) private readonly settings: VaultSettings,
    private readonly secrets: Secrets,
    private readonly kms: Kms,
  ) {}

  /** One that is made in Vault stays there, so ask only for a key that will be kept. */
  async generateKey(use?: KeyUse): Promise<OurKey> {
    const { HANDFAST_VAULT_KEY: masterKey, HANDFAST_VAULT_SIGNS: inVault } = this.settings;
    if (use && inVault.includes(use)) {
      const vaultKey = `${masterKey}-${use}-${randomBytes(8).toString('hex')}`;
      return { publicKey: toMultibase(await this.kms.createSigningKey(vaultKey)), vaultKey };
    }
    const { seed, publicKey: bytes } = generateKeyPair();
    const publicKey = toMultibase(bytes);
    return { publicKey, sealedSeed: await this.secrets.seal(`key ${publicKey}`, seed) };
  }

  /** A new key of ours or, given a did:key, the public half of one that its owner holds. */
  async keyFor(held: string | undefined, use?: KeyUse): Promise<StoredKey> {
    return held ? { publicKey: held.slice('did:key:'.length) } : this.generateKey(use);
  }

  /** The key is opened at its first signature, and stays open for as long as the result is kept. */
  signerOf(key: OurKey): Sign;
  signerOf(key: StoredKey): Sign | undefined;
  signerOf({ publicKey, sealedSeed, vaultKey }: StoredKey): Sign | undefined {
    if (vaultKey) return (text) => this.signInVault(vaultKey, text);
    if (!sealedSeed) return undefined;
    let sign: Sign | undefined;
    return async (text) =>
      (sign ??= signingWith(
        await this.secrets.open(`key ${publicKey}`, sealedSeed),
        fromMultibase(publicKey),
      ))(text);
  }

  /** Ed25519 gives the same signature each time. */
  private async signInVault(name: string, text: string): Promise<string> {
    const id = hash('sha256', `${name}\n${text}`);
    const signing = this.signedInVault.get(id) ?? this.kms.sign(name, Buffer.from(text));
    this.signedInVault.set(id, signing);
    try {
      return (await signing).toString('base64url');
    } catch (error) {
      this.signedInVault.delete(id);
      throw error;
    }
  }
}
