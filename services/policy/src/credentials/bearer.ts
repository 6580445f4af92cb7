import { type ConnectionToken, decodeBearer, requiresDpop } from '@handfast/arp';
import type { Access, Credentials } from '@handfast/contracts';
import type { ProofFacts, Rules } from '@handfast/decision';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { termsDigestOf, tokenDigestOf } from '../connections/digests.ts';
import type { Claim, CredentialKind, StoredConnection } from './credential-kind.ts';

const MAX_CACHED_BEARERS_LENGTH = 32 * 1024 * 1024;

function isStoredToken(token: ConnectionToken, stored: StoredConnection): boolean {
  try {
    return (
      termsDigestOf(token) === stored.termsDigest &&
      tokenDigestOf(token.sigs, token.issuer, stored.countersigner) === stored.tokenDigest
    );
  } catch {
    // Text with no canonical form was never signed.
    return false;
  }
}

/** A Connection Token alone. */
@Injectable()
export class BearerCredential implements CredentialKind<undefined> {
  /** Bearers that matched their stored connection, and always will. Strangers cannot fill it. */
  private readonly genuine = new LRUCache<
    string,
    Pick<ConnectionToken, 'connection_id' | 'subject' | 'audience'>
  >({
    maxSize: MAX_CACHED_BEARERS_LENGTH,
    sizeCalculation: (_, bearer) => bearer.length,
  });

  claimOf({ callee, bearer }: Credentials): Claim {
    if (!bearer) return { fault: 'missing' };
    const known = this.genuine.get(bearer);
    const unchecked = known ? undefined : decodeBearer(bearer);
    const token = known ?? unchecked;
    if (!token) return { fault: 'malformed' };
    const { connection_id: connectionId, subject, audience } = token;
    if (callee !== subject && callee !== audience) return { fault: 'foreign' };
    const caller = callee === subject ? audience : subject;
    const access = { connectionId, callee, caller, via: connectionId };
    if (!unchecked) return { access };
    const matches = (stored: StoredConnection): boolean => {
      if (!isStoredToken(unchecked, stored)) return false;
      this.genuine.set(bearer, { connection_id: connectionId, subject, audience });
      return true;
    };
    return { access, matches };
  }

  async check(
    _proof: undefined,
    _access: Access,
    terms: Rules['terms'],
  ): Promise<ProofFacts | undefined> {
    return requiresDpop(terms.obligations) ? { method: 'dpop', check: 'missing' } : undefined;
  }
}
