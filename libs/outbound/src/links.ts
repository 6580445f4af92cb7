import { hash } from 'node:crypto';
import { createSecureContext, rootCertificates } from 'node:tls';
import { LRUCache } from 'lru-cache';
import { GuardedClient } from './client.ts';
import { Link } from './link.ts';
import { type ClientCredentials, Tokens } from './tokens.ts';

/** All in PEM. */
interface Tls {
  /** Trusted in place of the public authorities. */
  ca?: string;
  cert?: string;
  key?: string;
}

export interface LinkSettings {
  /** The headers that carry a fixed secret. */
  credentials?: Record<string, string>;
  oauth?: ClientCredentials;
  tls?: Tls;
}

/** What is dropped is not closed, since it may be in use. Its idle connections end by themselves. */
const MAX_KEPT = 10_000;

function kept<Value extends object>(
  cache: LRUCache<string, Value>,
  settings: object,
  make: () => Value,
): Value {
  const key = hash('sha256', JSON.stringify(settings));
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

/** Makes links. Those with the same settings share connections and an access token, and no others do. */
export class LinkingClient extends GuardedClient {
  private readonly clients = new LRUCache<string, GuardedClient>({ max: MAX_KEPT });
  private readonly tokens = new LRUCache<string, Tokens>({ max: MAX_KEPT });

  linkWith({ credentials, oauth, tls }: LinkSettings = {}): Link {
    const tokens =
      oauth &&
      kept(this.tokens, { oauth, tls }, () => {
        // An agent on a private network often takes the tokens of a public provider.
        const ca = tls?.ca && [...rootCertificates, tls.ca].join('\n');
        return new Tokens(this.clientWith(tls && { ...tls, ca }), oauth);
      });
    return new Link(this.clientWith(tls), credentials, tokens);
  }

  override async close(): Promise<void> {
    await Promise.all([super.close(), ...[...this.clients.values()].map((one) => one.close())]);
  }

  private clientWith(tls: Tls | undefined): GuardedClient {
    if (!tls) return this;
    return kept(this.clients, tls, () => {
      // An operator may be given only the intermediate that issues the agent's certificate.
      const context = createSecureContext({ ...tls, allowPartialTrustChain: !!tls.ca });
      return new GuardedClient(this.guard, context);
    });
  }
}
