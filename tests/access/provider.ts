import { randomBytes } from 'node:crypto';
import { exportJWK, generateKeyPair } from 'jose';
import Provider, { type Configuration } from 'oidc-provider';
import { listen } from '../support/listener.ts';

export const CLIENT = { client_id: 'handfast', client_secret: 'a secret + with & escapes' };

/**
 * A real OpenID provider. Its login page takes any name, and that name, split at `+`, is the
 * account's groups.
 */
export async function startProvider() {
  let provider: Provider;
  const state = { isDown: false, keyFetches: 0 };
  const server = await listen(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, server.url);
    if (state.isDown) return response.destroy();
    if (pathname === '/jwks') state.keyFetches += 1;
    if (!pathname.startsWith('/interaction/')) return provider.callback()(request, response);
    const accountId = searchParams.get('account');
    if (!accountId) {
      response.setHeader('content-type', 'text/html');
      return response.end('<form><input name="account" aria-label="Account"></form>');
    }
    const { params } = await provider.interactionDetails(request, response);
    const grant = new provider.Grant({ accountId, clientId: params.client_id as string });
    grant.addOIDCScope('openid profile');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });

  /** Each time with a new key. */
  async function register(redirectUri: string, more: Configuration = {}) {
    const { privateKey } = await generateKeyPair('RS256', { extractable: true });
    provider = new Provider(server.url, {
      clients: [{ ...CLIENT, redirect_uris: [redirectUri] }],
      jwks: { keys: [await exportJWK(privateKey)] },
      cookies: { keys: [randomBytes(16).toString('hex')] },
      features: { devInteractions: { enabled: false } },
      pkce: { required: () => true },
      claims: { openid: ['sub'], profile: ['name', 'groups'] },
      findAccount: (_, sub) => ({
        accountId: sub,
        claims: () => ({ sub, name: `Member of ${sub}`, groups: sub.split('+') }),
      }),
      ...more,
    });
  }

  return { ...server, state, register };
}
