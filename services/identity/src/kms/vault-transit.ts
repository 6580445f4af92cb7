// https://developer.hashicorp.com/vault/api-docs/secret/transit. OpenBao has the same API.
import { z } from 'zod';
import type { Kms, MasterKey } from './kms.ts';
import type { VaultSettings } from './settings.ts';
import { VaultHttp } from './vault-http.ts';
import { VaultSession } from './vault-session.ts';

const Encrypted = z.object({ data: z.object({ ciphertext: z.string() }) });
const Decrypted = z.object({ data: z.object({ plaintext: z.base64() }) });
const Signed = z.object({ data: z.object({ signature: z.string() }) });
const Described = z.object({
  data: z.object({ keys: z.object({ 1: z.object({ public_key: z.base64() }) }) }),
});

/** From `MOUNT/NAME`. A mount may have slashes in it, and a name may not. */
const pathOf = (verb: string, key: string): string => key.replace(/[^/]+$/, `${verb}/$&`);

export class VaultTransit implements Kms {
  private readonly http: VaultHttp;
  private readonly session: VaultSession;

  constructor(settings: VaultSettings) {
    this.http = new VaultHttp(settings);
    this.session = new VaultSession(this.http, settings);
  }

  get renewAt(): number {
    return this.session.renewAt;
  }

  get isInUse(): boolean {
    return this.session.isInUse;
  }

  get outage(): string | null {
    return this.http.outage;
  }

  masterKey(name: string): MasterKey {
    const { session } = this;
    return {
      id: `vault:${name}`,
      async wrap(plain) {
        const body = { plaintext: plain.toString('base64') };
        return (await session.send(pathOf('encrypt', name), body, Encrypted)).data.ciphertext;
      },
      async unwrap(ciphertext) {
        const { data } = await session.send(pathOf('decrypt', name), { ciphertext }, Decrypted);
        return Buffer.from(data.plaintext, 'base64');
      },
    };
  }

  async createSigningKey(name: string): Promise<Uint8Array> {
    const path = pathOf('keys', name);
    await this.session.send(path, { type: 'ed25519', exportable: false }, z.unknown());
    const { data } = await this.session.send(path, undefined, Described);
    return Buffer.from(data.keys[1].public_key, 'base64');
  }

  /** The public key has been given out, so a rotation inside Vault must not change who signs. */
  async sign(name: string, message: Buffer): Promise<Buffer> {
    const body = { input: message.toString('base64'), key_version: 1 };
    const { data } = await this.session.send(pathOf('sign', name), body, Signed);
    return Buffer.from(data.signature.replace(/^vault:v1:/, ''), 'base64');
  }

  check(): Promise<void> {
    return this.session.check();
  }

  close(): Promise<void> {
    return this.http.close();
  }
}
