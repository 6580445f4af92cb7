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
  /** How long a sign-in to the console lasts. */
  HANDFAST_SESSION_LIFETIME: duration(30 * 86_400_000).prefault('8h'),
  /** The OpenID provider. Plain HTTP is taken only on loopback. */
  HANDFAST_OIDC_ISSUER: Issuer.optional(),
  /** Required with the issuer. */
  HANDFAST_OIDC_CLIENT_ID: z.string().optional(),
  /** Leave it out for a public client. */
  HANDFAST_OIDC_CLIENT_SECRET: z.string().optional(),
  /** `basic`, or `post`, which is the default for Google alone. */
  HANDFAST_OIDC_CLIENT_AUTH: setting('basic or post', (text) =>
    (['basic', 'post'] as const).find((method) => method === text.toLowerCase()),
  ).optional(),
  /** Besides `openid`. Some providers need `groups`. */
  HANDFAST_OIDC_SCOPES: z.string().default('profile email'),
  /** The claim that lists a person's groups. */
  HANDFAST_OIDC_GROUPS_CLAIM: z.string().default('groups'),
  /** The claim under which a person is recorded. */
  HANDFAST_OIDC_ACTOR_CLAIM: z.string().default('sub'),
  /** `GROUP=ROLE`, with commas or lines between. Required with the issuer. */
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
