import { Injectable } from '@nestjs/common';
import { dataKeyIdOf } from '../master-key/data-keys.ts';
import { Keychain } from '../master-key/keychain.ts';

/**
 * A secret is sealed for one purpose and opens for no other. Keep the sealed form in an event's
 * content, where a rewrap finds it, and nowhere else.
 */
@Injectable()
export class Secrets {
  constructor(private readonly keychain: Keychain) {}

  async seal(purpose: string, secret: Uint8Array): Promise<string> {
    return (await this.keychain.latest()).keys.seal(purpose, secret);
  }

  async open(purpose: string, sealed: string): Promise<Buffer> {
    const secret = (await this.keychain.including(dataKeyIdOf(sealed))).open(purpose, sealed);
    if (!secret) throw new TypeError(`The stored secret for "${purpose}" has been altered.`);
    return secret;
  }
}
