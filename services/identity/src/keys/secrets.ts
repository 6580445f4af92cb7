import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { SETTINGS } from '@handfast/service';
import { Inject, Injectable } from '@nestjs/common';
import type { Settings } from '../settings.ts';

const FORMAT = 'v1.';
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** The only holder of the master key. A secret is sealed for one purpose and opens for no other. */
@Injectable()
export class Secrets {
  private readonly key: Buffer;

  constructor(@Inject(SETTINGS) settings: Pick<Settings, 'HANDFAST_MASTER_KEY'>) {
    const derived = hkdfSync('sha256', settings.HANDFAST_MASTER_KEY, '', 'handfast vault v1', 32);
    this.key = Buffer.from(derived);
  }

  seal(purpose: string, secret: Uint8Array): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.key, nonce).setAAD(Buffer.from(purpose));
    const sealed = Buffer.concat([
      nonce,
      cipher.update(secret),
      cipher.final(),
      cipher.getAuthTag(),
    ]);
    return FORMAT + sealed.toString('base64url');
  }

  /** Gives nothing if it was sealed under another key or for another purpose, or was altered. */
  tryOpen(purpose: string, sealed: string): Buffer | undefined {
    if (!sealed.startsWith(FORMAT)) return undefined;
    const bytes = Buffer.from(sealed.slice(FORMAT.length), 'base64url');
    try {
      const nonce = bytes.subarray(0, NONCE_BYTES);
      const decipher = createDecipheriv(CIPHER, this.key, nonce, { authTagLength: TAG_BYTES })
        .setAAD(Buffer.from(purpose))
        .setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([
        decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)),
        decipher.final(),
      ]);
    } catch {
      return undefined;
    }
  }

  open(purpose: string, sealed: string): Buffer {
    const secret = this.tryOpen(purpose, sealed);
    if (!secret) throw new TypeError(`The stored secret for "${purpose}" has been altered.`);
    return secret;
  }
}
