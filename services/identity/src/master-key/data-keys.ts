// A sealed secret is `v2.<data key's id>.<base64url>`, in two layers. The inner one binds it to its
// purpose, under a key of its own. The outer one hides that key and the inner layer under a data
// key. So a rewrap replaces the outer layer, and needs neither the purpose nor the secret.
// Release 0.1.0 wrote `v1.<base64url>`: an inner layer alone, under one key for all secrets.
import { randomBytes } from 'node:crypto';
import { decrypt, encrypt, KEY_BYTES } from './cipher.ts';

interface DataKey {
  id: string;
  key: Buffer;
}

/** The id of the key that 0.1.0 derived from the master key. */
export const FIRST_RELEASE = 'release1';

const SEALED = /^(?:v1|v2\.([\w-]{8}))\.([\w-]+)$/;

/** Which data key a secret is sealed under. */
export function dataKeyIdOf(sealed: string): string | undefined {
  const match = SEALED.exec(sealed);
  return match ? (match[1] ?? FIRST_RELEASE) : undefined;
}

const newDataKey = (): DataKey => ({
  id: randomBytes(6).toString('base64url'),
  key: randomBytes(KEY_BYTES),
});

/** Newest first. The earlier ones are kept, so that a secret which a rewrap missed is never lost. */
export class DataKeys {
  constructor(private readonly keys: [DataKey, ...DataKey[]] = [newDataKey()]) {}

  static fromBytes(bytes: Buffer): DataKeys {
    const pairs = JSON.parse(bytes.toString()) as [string, string][];
    const keys = pairs.map(([id, key]) => ({ id, key: Buffer.from(key, 'base64') }));
    return new DataKeys(keys as [DataKey]);
  }

  toBytes(): Buffer {
    const pairs = this.keys.map(({ id, key }) => [id, key.toString('base64')]);
    return Buffer.from(JSON.stringify(pairs));
  }

  get current(): DataKey {
    return this.keys[0];
  }

  has(wanted: string | undefined): boolean {
    return this.keys.some(({ id }) => id === wanted);
  }

  withNewKey(): DataKeys {
    return new DataKeys([newDataKey(), ...this.keys]);
  }

  seal(purpose: string, secret: Uint8Array): string {
    const own = randomBytes(KEY_BYTES);
    return this.cover(Buffer.concat([own, encrypt(own, purpose, secret)]));
  }

  /** Gives nothing if it was sealed under other keys or for another purpose, or was altered. */
  open(purpose: string, sealed: string): Buffer | undefined {
    const inner = this.uncover(sealed);
    return inner && decrypt(inner.subarray(0, KEY_BYTES), purpose, inner.subarray(KEY_BYTES));
  }

  /** Under the current key. Whatever is so already, or is not ours, is given back as it is. */
  rewrap(sealed: string): string {
    if (sealed.startsWith(`v2.${this.current.id}.`)) return sealed;
    const inner = this.uncover(sealed);
    return inner ? this.cover(inner) : sealed;
  }

  private cover(inner: Buffer): string {
    const { id, key } = this.current;
    return `v2.${id}.${encrypt(key, `v2.${id}`, inner).toString('base64url')}`;
  }

  private uncover(sealed: string): Buffer | undefined {
    const [, id, encoded] = SEALED.exec(sealed) ?? [];
    const key = this.keys.find((one) => one.id === (id ?? FIRST_RELEASE))?.key;
    if (!key || encoded === undefined) return undefined;
    const bytes = Buffer.from(encoded, 'base64url');
    return id ? decrypt(key, `v2.${id}`, bytes) : Buffer.concat([key, bytes]);
  }
}
