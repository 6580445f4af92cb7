import { HandfastError } from '@handfast/errors';
import * as oidc from 'openid-client';
import type { Requester } from './client.ts';
import { fetchThrough } from './fetch-through.ts';

export interface ClientCredentials {
  tokenUrl: string;
  clientId: string;
  secret: string;
  scopes: string[];
}

/** The authorization server has said no. As after any `upstream_unreachable`, nothing was sent. */
export class TokenRefused extends HandfastError {
  constructor(message: string) {
    super('upstream_unreachable', message);
  }
}

const ASSUMED_LIFETIME_S = 3_600;
const RENEW_BEFORE_MS = 60_000;
/** So that a busy agent does not hammer a server that is down, or has refused. */
const PAUSE_MS = 1_000;

interface Token {
  value: string;
  renewAt: number;
  expiresAt: number;
}

/** What a server says beside its error's code is left out, since it may quote the request. */
function explained(error: unknown, tokenUrl: string): HandfastError {
  const { status, error: code, cause } = error as Partial<oidc.ResponseBodyError>;
  const source: unknown = cause;
  const said = status ?? (source instanceof Response ? source.status : undefined);
  const from = `No access token came from ${new URL(tokenUrl).origin}`;
  if (source instanceof HandfastError)
    return new HandfastError('upstream_unreachable', `${from}. ${source.message}`, { cause });
  if (said === 400 || said === 401 || said === 403)
    return new TokenRefused(
      `${from}: it refused the client (${code && /^\w{1,64}$/.test(code) ? code : `HTTP ${said}`}).`,
    );
  const why = said && said !== 200 ? `it answered HTTP ${said}` : 'its answer holds none';
  return new HandfastError('upstream_unreachable', `${from}: ${why}.`);
}

/** The access token of one OAuth client (RFC 6749 §4.4). At most one request for it is in flight. */
export class Tokens {
  private held: Token | undefined;
  private fetching: Promise<Token> | undefined;
  /** A server takes a client's secret in one of these ways. The one that last worked is first. */
  private methods = [oidc.ClientSecretBasic, oidc.ClientSecretPost];

  constructor(
    private readonly client: Pick<Requester, 'request'>,
    private readonly credentials: ClientCredentials,
  ) {}

  /** A token that is due for renewal serves until the next has come, or it has expired. */
  async current(): Promise<string> {
    const { held } = this;
    const now = Date.now();
    if (!held || now >= held.expiresAt) return (await this.renew()).value;
    if (now >= held.renewAt) void this.renew();
    return held.value;
  }

  /** Calls that were refused together share one new token. */
  insteadOf(refused: string): Promise<string> {
    if (this.held?.value === refused) this.held = undefined;
    return this.current();
  }

  private renew(): Promise<Token> {
    if (this.fetching) return this.fetching;
    const release = (): void => void (this.fetching = undefined);
    this.fetching = this.fetch();
    this.fetching.then(release, () => setTimeout(release, PAUSE_MS).unref());
    return this.fetching;
  }

  private async fetch(): Promise<Token> {
    const askedAt = Date.now();
    const { access_token: value, expires_in: seconds } = await this.grant();
    const lifetimeMs = (seconds || ASSUMED_LIFETIME_S) * 1_000;
    // Servers count in whole seconds, and the token has yet to reach the agent.
    const expiresAt = askedAt + lifetimeMs - Math.min(5_000, lifetimeMs / 2);
    const renewAt = askedAt + lifetimeMs - Math.min(RENEW_BEFORE_MS, lifetimeMs / 2);
    return (this.held = { value, renewAt, expiresAt });
  }

  private async grant(): Promise<oidc.TokenEndpointResponse> {
    const { tokenUrl, clientId, secret, scopes } = this.credentials;
    const server = { issuer: tokenUrl, token_endpoint: tokenUrl };
    let refusal: TokenRefused | undefined;
    for (const method of this.methods) {
      const config = new oidc.Configuration(server, clientId, undefined, method(secret));
      config[oidc.customFetch] = fetchThrough(this.client);
      if (tokenUrl.startsWith('http:')) oidc.allowInsecureRequests(config);
      try {
        const scope = scopes.join(' ');
        const granted = await oidc.clientCredentialsGrant(config, scope ? { scope } : {});
        if (refusal) this.methods = this.methods.toReversed();
        return granted;
      } catch (cause) {
        const error = explained(cause, tokenUrl);
        if (!(error instanceof TokenRefused)) throw error;
        refusal = error;
      }
    }
    throw refusal;
  }
}
