import type { IssuedSubject, TokenPurpose } from '@handfast/contracts';
import type { TokenFault, UserFacts } from '@handfast/decision';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Issuers } from './issuers.ts';
import { userOf } from './user.ts';
import { hasExpired, type Verified, verifyToken } from './verify.ts';

const MAX_CACHED_TOKENS_LENGTH = 32 * 1024 * 1024;

/** `agent` is the hosted agent for which its subject stands now. */
export type Bearer = Verified & IssuedSubject & { agent: string | null };

type Known = Omit<Bearer, 'agent'> & { revision: number };

/** Verifies each token once, until it expires, or an issuer or the keys that verified it change. */
@Injectable()
export class IssuedTokens {
  /** Only good tokens are kept, so strangers cannot fill it. */
  private readonly verified = new LRUCache<string, Known>({
    maxSize: MAX_CACHED_TOKENS_LENGTH,
    sizeCalculation: (_, token) => token.length,
  });

  constructor(private readonly issuers: Issuers) {}

  async userOf(token: string): Promise<UserFacts> {
    const found = await this.read(token, 'users');
    return typeof found === 'string' ? { check: found } : userOf(found);
  }

  async acceptsUsersOf(issuer: string): Promise<boolean> {
    const all = await this.issuers.at((await this.issuers.mappingOf()).revision);
    return all.some(({ terms }) => terms.name === issuer && terms.for === 'users');
  }

  async read(token: string, purpose: TokenPurpose): Promise<Bearer | TokenFault> {
    const known = this.verified.get(token);
    const { revision, agent } = await this.issuers.mappingOf(known);
    if (known?.revision === revision && known.by.terms.for === purpose) {
      if (hasExpired(known)) return 'expired';
      if (known.keys === (await known.by.keySet.current())) return { ...known, agent };
    }

    const found = await verifyToken(token, purpose, await this.issuers.at(revision));
    if (typeof found === 'string') return found;
    const issued = { issuer: found.by.terms.name, subject: found.claims.sub };
    this.verified.set(token, { ...found, ...issued, revision });
    return { ...found, ...issued, agent: (await this.issuers.mappingOf(issued)).agent };
  }
}
