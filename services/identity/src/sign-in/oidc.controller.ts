import { Handles } from '@handfast/bus';
import {
  BeginSignIn,
  FinishSignIn,
  GetSignInMethods,
  type ReplyOf,
  type RequestOf,
} from '@handfast/contracts';
import { HandfastError, messageOf } from '@handfast/errors';
import { RuntimeClient, SETTINGS } from '@handfast/service';
import { Controller, Inject } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import * as oidc from 'openid-client';
import type { Settings } from '../settings.ts';
import { type Claims, isComplete, mergeClaims, trustedClaim } from './claims.ts';
import { personOf, standingOf, whyNoRole } from './people.ts';
import { accountPromptOf, discoverProvider } from './provider.ts';
import { newSessionId, Sessions } from './sessions.ts';
import { Tickets } from './tickets.ts';

const METADATA_LIFETIME_MS = 10 * 60_000;

/** The library's errors keep what an operator needs, such as `invalid_client`, in other members. */
function providerFailed(error: unknown): never {
  const { cause, error: code } = error as { cause?: unknown; error?: string };
  const detail = code ?? (cause instanceof Error ? cause.message : undefined);
  const message = `OpenID Connect failed: ${messageOf(error)}${detail ? ` (${detail})` : ''}`;
  throw new HandfastError('unauthenticated', message.slice(0, 500));
}

/** The authorization code flow, with PKCE, a state and a nonce. */
@Controller()
export class OidcController {
  private readonly providers = new LRUCache<'provider', oidc.Configuration>({
    max: 1,
    ttl: METADATA_LIFETIME_MS,
    fetchMethod: () => discoverProvider(this.settings, this.client),
  });

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly client: RuntimeClient,
    private readonly tickets: Tickets,
    private readonly sessions: Sessions,
  ) {}

  @Handles(GetSignInMethods)
  async methods(): Promise<ReplyOf<typeof GetSignInMethods>> {
    return { oidc: this.settings.HANDFAST_OIDC_ISSUER !== undefined };
  }

  @Handles(BeginSignIn)
  async begin({
    redirectUri,
    returnTo,
    asAnother,
  }: RequestOf<typeof BeginSignIn>): Promise<ReplyOf<typeof BeginSignIn>> {
    const [state, nonce] = [oidc.randomState(), oidc.randomNonce()];
    const verifier = oidc.randomPKCECodeVerifier();
    const scopes = new Set(['openid', ...this.settings.HANDFAST_OIDC_SCOPES.split(/[\s,]+/)]);
    const url = oidc.buildAuthorizationUrl(await this.provider(), {
      redirect_uri: redirectUri,
      scope: [...scopes].join(' ').trim(),
      state,
      nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      ...(asAnother && { prompt: accountPromptOf(this.settings) }),
    });
    const { code } = await this.tickets.issue('attempt', { state, nonce, verifier, returnTo });
    return { url: url.href, attempt: code };
  }

  @Handles(FinishSignIn)
  async finish(request: RequestOf<typeof FinishSignIn>): Promise<ReplyOf<typeof FinishSignIn>> {
    const attempt = await this.tickets.read('attempt', request.attempt);
    if (!attempt)
      throw new HandfastError('unauthenticated', 'Sign-in took too long, or began elsewhere.');
    const claims = await this.claimsOf(await this.provider(), new URL(request.callbackUrl), {
      expectedState: attempt.state,
      expectedNonce: attempt.nonce,
      pkceCodeVerifier: attempt.verifier,
    }).catch(providerFailed);

    const { HANDFAST_OIDC_GROUPS_CLAIM: groups, HANDFAST_OIDC_ROLES: mapping = [] } = this.settings;
    const person = personOf(claims, this.settings.HANDFAST_OIDC_ACTOR_CLAIM);
    const standing = standingOf(trustedClaim(claims, groups), mapping);
    if (standing.roles.length === 0)
      throw new HandfastError('not_permitted', whyNoRole(claims, groups, person.actor));
    const session = { id: newSessionId(), linkedBy: null, ...standing };
    return { ...(await this.sessions.start(person, session)), returnTo: attempt.returnTo };
  }

  private provider(): Promise<oidc.Configuration> {
    return this.providers.forceFetch('provider').catch(providerFailed);
  }

  /** In this flow a provider may keep claims out of the ID token (OpenID Connect Core 5.4). */
  private async claimsOf(
    provider: oidc.Configuration,
    callback: URL,
    checks: oidc.AuthorizationCodeGrantChecks,
  ): Promise<Claims> {
    const tokens = await oidc.authorizationCodeGrant(provider, callback, checks);
    const claims: Claims = tokens.claims() ?? {};
    const { HANDFAST_OIDC_GROUPS_CLAIM: groups, HANDFAST_OIDC_ACTOR_CLAIM: actor } = this.settings;
    const hasAll = isComplete(claims, groups) && isComplete(claims, actor);
    if (hasAll || !provider.serverMetadata().userinfo_endpoint) return claims;
    const info = await oidc.fetchUserInfo(provider, tokens.access_token, String(claims['sub']));
    return mergeClaims(claims, info);
  }
}
