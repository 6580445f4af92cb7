import { randomBytes } from 'node:crypto';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';
import { listen } from '../support/listener.ts';

export const CLIENT = { client_id: 'handfast', client_secret: 'a secret + with & escapes' };

/**
 * A real OpenID provider. Its login page takes any name, and that name, split at `+`, is the
 * account's groups.
 */
export async function startProvider() {
  let provider: Provider;
  const server = await listen(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, server.url);
    if (!pathname.startsWith('/interaction/')) return provider.callback()(request, response);
    const accountId = searchParams.get('account');
    if (!accountId) {
      response.setHeader('content-type', 'text/html');
      return response.end('<form><input name="account" aria-label="Account"></form>');
    }
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope('openid profile');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });

  async function register(redirectUri: string) {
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
    });
  }

  return { ...server, register };
}
