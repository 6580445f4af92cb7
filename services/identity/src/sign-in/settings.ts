import { isLoopback } from '@handfast/arp';
import { duration, setting } from '@handfast/service';
import { z } from 'zod';
import { parseGroupRoles } from './people.ts';

const Issuer = setting('an https URL, or an http one on loopback', (text) => {
  const url = URL.parse(text);
  const isLocal = url?.protocol === 'http:' && isLoopback(url);
  return url && (url.protocol === 'https:' || isLocal) ? text : undefined;
});

export const SignInSettings = z.object({
  HANDFAST_SESSION_LIFETIME: duration(30 * 86_400_000).prefault('8h'),
  HANDFAST_OIDC_ISSUER: Issuer.optional(),
  HANDFAST_OIDC_CLIENT_ID: z.string().optional(),
  HANDFAST_OIDC_CLIENT_SECRET: z.string().optional(),
  HANDFAST_OIDC_CLIENT_AUTH: setting('basic or post', (text) =>
    (['basic', 'post'] as const).find((method) => method === text.toLowerCase()),
  ).optional(),
  HANDFAST_OIDC_SCOPES: z.string().default('profile email'),
  HANDFAST_OIDC_GROUPS_CLAIM: z.string().default('groups'),
  HANDFAST_OIDC_ACTOR_CLAIM: z.string().default('sub'),
  HANDFAST_OIDC_ROLES: setting(
    'a list such as platform=admin, security=auditor, finance=approver, billing-team=owner:billing, with quotes around a group that has a comma',
    parseGroupRoles,
  ).optional(),
});
export type SignInSettings = z.infer<typeof SignInSettings>;

const TOGETHER = [
  'HANDFAST_OIDC_ISSUER',
  'HANDFAST_OIDC_CLIENT_ID',
  'HANDFAST_OIDC_ROLES',
] as const;

/** Half a setup is refused at the start, rather than found by the first person to sign in. */
export function checkOidcSettings(settings: SignInSettings, context: z.RefinementCtx): void {
  const missing = TOGETHER.filter((name) => settings[name] === undefined);
  if (missing.length === TOGETHER.length) return;
  for (const name of missing) context.addIssue({ code: 'custom', path: [name] });
}
