import * as oidc from 'openid-client';
import { CLIENT, startProvider } from '../access/provider.ts';

export type Issuer = Awaited<ReturnType<typeof startIssuer>>;

const REDIRECT = 'http://127.0.0.1/signed-in';
const WORKLOADS = ['desk', 'batch', 'stray'];

/** A real provider, with access tokens for a few workloads and ID tokens for anyone who signs in. */
export async function startIssuer() {
  const provider = await startProvider();
  const { client_secret } = CLIENT;
  const machine = { client_secret, grant_types: ['client_credentials'], response_types: [] };
  const rotate = () =>
    provider.register(REDIRECT, {
      clients: [
        { client_id: 'agents', client_secret, redirect_uris: [REDIRECT] },
        ...WORKLOADS.map((client_id) => ({ client_id, ...machine })),
      ],
      conformIdTokenClaims: false,
      features: {
        devInteractions: { enabled: false },
        clientCredentials: { enabled: true },
        resourceIndicators: {
          enabled: true,
          getResourceServerInfo: (_, resource) => ({
            scope: '',
            audience: resource.replace('urn:', ''),
            accessTokenFormat: 'jwt',
          }),
        },
      },
    });
  await rotate();

  const clientOf = (id: string) =>
    oidc.discovery(new URL(provider.url), id, undefined, oidc.ClientSecretBasic(client_secret), {
      execute: [oidc.allowInsecureRequests],
    });

  async function tokenOf(workload: string, audience: string) {
    const client = await clientOf(workload);
    return (await oidc.clientCredentialsGrant(client, { resource: `urn:${audience}` }))
      .access_token;
  }

  /** Its audience is `agents`. */
  async function signIn(account: string) {
    const [client, pkceCodeVerifier] = [await clientOf('agents'), oidc.randomPKCECodeVerifier()];
    let url = oidc.buildAuthorizationUrl(client, {
      redirect_uri: REDIRECT,
      scope: 'openid profile',
      code_challenge: await oidc.calculatePKCECodeChallenge(pkceCodeVerifier),
      code_challenge_method: 'S256',
    });
    const cookies: string[] = [];
    while (url.origin === provider.url) {
      if (url.pathname.startsWith('/interaction/')) url.searchParams.set('account', account);
      const response = await fetch(url, {
        redirect: 'manual',
        headers: { cookie: cookies.join('; ') },
      });
      const { headers } = response;
      if (!headers.has('location')) throw new Error(await response.text());
      cookies.push(...headers.getSetCookie().map((cookie) => cookie.split(';')[0]));
      url = new URL(headers.get('location')!, url);
    }
    return (await oidc.authorizationCodeGrant(client, url, { pkceCodeVerifier })).id_token!;
  }

  return { ...provider, rotate, tokenOf, signIn };
}
