import type { SessionStart } from '@handfast/contracts';

import { Injectable } from '@nestjs/common';
import { Secrets } from '../keys/secrets.ts';

const LIFETIME_MS = 15 * 60_000;

interface Contents {
  link: Omit<SessionStart, 'expiresAt'>;
  attempt: { state: string; nonce: string; verifier: string; returnTo: string };
}

/** What a browser carries until it is signed in. It is sealed, so strangers cost no storage. */
@Injectable()
export class Tickets {
  constructor(private readonly secrets: Secrets) {}

  issue<Kind extends keyof Contents>(
    kind: Kind,
    content: Contents[Kind],
  ): { code: string; expiresAt: string } {
    const expiresAt = new Date(Date.now() + LIFETIME_MS).toISOString();
    const code = this.secrets.seal(
      `sign-in ${kind}`,
      Buffer.from(JSON.stringify({ content, expiresAt })),
    );
    return { code, expiresAt };
  }

  /** Gives nothing for one that is forged, of another kind, or too old. */
  read<Kind extends keyof Contents>(kind: Kind, code: string): Contents[Kind] | undefined {
    const opened = this.secrets.tryOpen(`sign-in ${kind}`, code);
    if (!opened) return undefined;
    const ticket = JSON.parse(opened.toString()) as { content: Contents[Kind]; expiresAt: string };
    return Date.now() < Date.parse(ticket.expiresAt) ? ticket.content : undefined;
  }
}
