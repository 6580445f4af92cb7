import type { SessionStart } from '@handfast/contracts';
import { Injectable } from '@nestjs/common';
import { decrypt, encrypt } from '../master-key/cipher.ts';
import { Keychain } from '../master-key/keychain.ts';

const LIFETIME_MS = 15 * 60_000;

interface Contents {
  link: Omit<SessionStart, 'expiresAt'>;
  attempt: { state: string; nonce: string; verifier: string; returnTo: string };
}

/**
 * What a browser carries until it is signed in. It is encrypted, so strangers cost no storage. Only
 * the current data key opens one, since whoever has stolen an earlier key could make their own.
 */
@Injectable()
export class Tickets {
  constructor(private readonly keychain: Keychain) {}

  async issue<Kind extends keyof Contents>(
    kind: Kind,
    content: Contents[Kind],
  ): Promise<{ code: string; expiresAt: string }> {
    const expiresAt = new Date(Date.now() + LIFETIME_MS).toISOString();
    const ticket = Buffer.from(JSON.stringify({ content, expiresAt }));
    const code = encrypt(await this.key(), `sign-in ${kind}`, ticket).toString('base64url');
    return { code, expiresAt };
  }

  /** Gives nothing for one that is forged, of another kind, or too old. */
  async read<Kind extends keyof Contents>(
    kind: Kind,
    code: string,
  ): Promise<Contents[Kind] | undefined> {
    const opened = decrypt(await this.key(), `sign-in ${kind}`, Buffer.from(code, 'base64url'));
    if (!opened) return undefined;
    const ticket = JSON.parse(opened.toString()) as { content: Contents[Kind]; expiresAt: string };
    return Date.now() < Date.parse(ticket.expiresAt) ? ticket.content : undefined;
  }

  private async key(): Promise<Buffer> {
    return (await this.keychain.latest()).keys.current.key;
  }
}
