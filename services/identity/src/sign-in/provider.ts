import { HandfastError } from '@handfast/errors';
import type { GuardedClient } from '@handfast/outbound';
import * as oidc from 'openid-client';
import type { SignInSettings } from './settings.ts';

const TIMEOUT_MS = 10_000;
const MAX_ANSWER_BYTES = 2 ** 20;

function fetchThrough(client: GuardedClient): oidc.CustomFetch {
  return async (url, { method, headers, body }) => {
    const answer = await client.request({
      url,
      method: method === 'POST' ? 'POST' : 'GET',
      headers,
      body: body instanceof URLSearchParams ? body.toString() : undefined,
      timeoutMs: TIMEOUT_MS,
      maxBytes: MAX_ANSWER_BYTES,
    });
    return new Response(answer.body.length > 0 ? answer.body.toString() : null, {
      status: answer.status,
      headers: Object.entries(answer.headers).map(([name, value]) => [name, String(value)]),
    });
  };
}

/** Reads the provider's metadata. Every request to it goes through the guarded client. */
export async function discoverProvider(
  settings: SignInSettings,
  client: GuardedClient,
): Promise<oidc.Configuration> {
  const { HANDFAST_OIDC_ISSUER: issuer, HANDFAST_OIDC_CLIENT_ID: clientId } = settings;
  if (!issuer || !clientId)
    throw new HandfastError('not_supported', 'HANDFAST_OIDC_ISSUER is not set.');
  const url = new URL(issuer);
  const secret = settings.HANDFAST_OIDC_CLIENT_SECRET;
  // RFC 6749 section 2.3.1 makes Basic the method that every provider has. Many decode its escapes
  // wrongly, though, so the form is used wherever it is offered.
  const authenticate: oidc.ClientAuth = (server, ...rest) => {
    const takesForm = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    const method = takesForm ? oidc.ClientSecretPost : oidc.ClientSecretBasic;
    return (secret ? method(secret) : oidc.None())(server, ...rest);
  };
  return oidc.discovery(url, clientId, undefined, authenticate, {
    [oidc.customFetch]: fetchThrough(client),
    execute: [
      oidc.enableNonRepudiationChecks,
      ...(url.protocol === 'http:' ? [oidc.allowInsecureRequests] : []),
    ],
  });
}
