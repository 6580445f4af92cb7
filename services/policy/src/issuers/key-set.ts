import { isDeepStrictEqual } from 'node:util';
import type { Jwks } from '@handfast/contracts';
import { createLocalJWKSet } from 'jose';

export type Keys = ReturnType<typeof createLocalJWKSet>;

/** Older keys are fetched again behind the call that finds them so. An idle gateway fetches none. */
const FRESH_MS = 5 * 60_000;
/** How long the last keys serve while their issuer is down. */
const USABLE_MS = 60 * 60_000;
const AFTER_FAILURE_MS = 2_000;
/** Anyone can make up a `kid`, so unknown ones cause one fetch in this time. */
const BETWEEN_SEARCHES_MS = 10_000;

/** One issuer's keys. They are the same object for as long as the issuer publishes the same set. */
export class KeySet {
  private held?: { jwks: Jwks; keys: Keys; at: number };
  private failure?: { error: unknown; at: number };
  private fetching?: Promise<Keys>;
  private searchedAt = -Infinity;

  constructor(
    private readonly fetch: () => Promise<Jwks>,
    private readonly now: () => number = () => performance.now(),
  ) {}

  async current(): Promise<Keys> {
    const { held } = this;
    if (!held || this.now() - held.at >= USABLE_MS) return this.refresh();
    if (this.now() - held.at >= FRESH_MS) this.refresh().catch(() => {});
    return held.keys;
  }

  /** For a token that the current keys do not verify. While the issuer is down, nobody can tell. */
  async search(): Promise<Keys> {
    if (this.fetching || this.failure) return this.refresh();
    if (this.now() - this.searchedAt < BETWEEN_SEARCHES_MS) return this.current();
    this.searchedAt = this.now();
    return this.refresh();
  }

  async refresh(): Promise<Keys> {
    if (this.failure && this.now() - this.failure.at < AFTER_FAILURE_MS) throw this.failure.error;
    this.fetching ??= this.load().finally(() => (this.fetching = undefined));
    return this.fetching;
  }

  private async load(): Promise<Keys> {
    try {
      const jwks = await this.fetch();
      const same = this.held && isDeepStrictEqual(jwks, this.held.jwks) && this.held.keys;
      this.held = { jwks, keys: same || createLocalJWKSet(jwks), at: this.now() };
      this.failure = undefined;
      return this.held.keys;
    } catch (error) {
      this.failure = { error, at: this.now() };
      throw error;
    }
  }
}
