import { HandfastError } from '@handfast/errors';
import { fetchThrough, type GuardedClient } from '@handfast/outbound';
import * as oidc from 'openid-client';
import type { SignInSettings } from './settings.ts';

const isGoogle = (settings: SignInSettings): boolean =>
  URL.parse(settings.HANDFAST_OIDC_ISSUER ?? '')?.host === 'accounts.google.com';

/** Google advertises `basic`, but does not undo the form encoding that RFC 6749 2.3.1 asks of it. */
export function clientAuthOf(settings: SignInSettings): 'basic' | 'post' {
  return settings.HANDFAST_OIDC_CLIENT_AUTH ?? (isGoogle(settings) ? 'post' : 'basic');
}

/** Has the provider ask who is signing in. Many refuse `select_account`, and Google lists no `login`. */
export const accountPromptOf = (settings: SignInSettings): string =>
  isGoogle(settings) ? 'select_account' : 'login';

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
  const authenticate = secret ? methods[clientAuthOf(settings)](secret) : oidc.None();
  return oidc.discovery(url, clientId, undefined, authenticate, {
    [oidc.customFetch]: fetchThrough(client),
    execute: [
      oidc.enableNonRepudiationChecks,
      ...(url.protocol === 'http:' ? [oidc.allowInsecureRequests] : []),
    ],
  });
}
