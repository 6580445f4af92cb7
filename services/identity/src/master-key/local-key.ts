import { hkdfSync } from 'node:crypto';
import type { MasterKey } from '../kms/kms.ts';
import { decrypt, encrypt, KEY_BYTES } from './cipher.ts';
import { DataKeys, FIRST_RELEASE } from './data-keys.ts';

const WRAPPING = 'handfast data keys';

/** A master key that is in the settings. */
export class LocalKey implements MasterKey {
  readonly id: string;

  constructor(private readonly secret: Buffer) {
    this.id = `local:${this.derive('handfast master key id', 8).toString('hex')}`;
  }

  async wrap(plain: Buffer): Promise<string> {
    return encrypt(this.derive(WRAPPING), WRAPPING, plain).toString('base64');
  }

  async unwrap(wrapped: string): Promise<Buffer> {
    const plain = decrypt(this.derive(WRAPPING), WRAPPING, Buffer.from(wrapped, 'base64'));
    if (!plain) throw new TypeError('The stored data keys have been altered.');
    return plain;
  }

  /** Release 0.1.0 stored no data key: it derived one, and kept a check that only that one opens. */
  derivedKeys(keyCheck: string): DataKeys | undefined {
    const keys = new DataKeys([{ id: FIRST_RELEASE, key: this.derive('handfast vault v1') }]);
    return keys.open('master key check', keyCheck) && keys;
  }

  private derive(use: string, bytes = KEY_BYTES): Buffer {
    return Buffer.from(hkdfSync('sha256', this.secret, '', use, bytes));
  }
}
