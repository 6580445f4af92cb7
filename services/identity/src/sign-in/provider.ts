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
  const methods = { basic: oidc.ClientSecretBasic, post: oidc.ClientSecretPost };
  const authenticate = secret ? methods[settings.HANDFAST_OIDC_CLIENT_AUTH](secret) : oidc.None();
  return oidc.discovery(url, clientId, undefined, authenticate, {
    [oidc.customFetch]: fetchThrough(client),
    execute: [
      oidc.enableNonRepudiationChecks,
      ...(url.protocol === 'http:' ? [oidc.allowInsecureRequests] : []),
    ],
  });
}
