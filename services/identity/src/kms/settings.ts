import { setting } from '@handfast/service';
import { z } from 'zod';

const SEGMENT = String.raw`\w[\w.-]*`;

function path(expected: string, pattern: string): z.ZodType<string, string> {
  return setting(expected, (text) => {
    const bare = text.replace(/^\/|\/$/g, '');
    return new RegExp(`^${pattern}$`).test(bare) ? bare : undefined;
  });
}

const TransitKey = path('MOUNT/NAME, such as transit/handfast', `${SEGMENT}(/${SEGMENT})+`);

const KEY_USES = ['ledger', 'owners'] as const;
/** The signing keys that are off a call's path, and so may live in Vault. */
export type KeyUse = (typeof KEY_USES)[number];

const KeyUses = setting('ledger, owners, or both with a comma between', (text) => {
  const uses = text.toLowerCase().split(/[\s,]+/);
  return z.array(z.enum(KEY_USES)).safeParse(uses.filter(Boolean)).data;
});

/** Vault's own variables may be set for other programs, so they are judged only when they are used. */
export const VaultSettings = z.object({
  /** The master key in Vault's Transit engine, as `MOUNT/NAME`. */
  HANDFAST_VAULT_KEY: TransitKey.optional(),
  /** The Transit key that `key rewrap` is to leave. */
  HANDFAST_PREVIOUS_VAULT_KEY: TransitKey.optional(),
  /** `ledger`, `owners` or both: their new keys are made in Vault, and never leave it. */
  HANDFAST_VAULT_SIGNS: KeyUses.default([]),
  /** Log in to Vault by Kubernetes service account, in this role. */
  HANDFAST_VAULT_ROLE: z.string().optional(),
  /** Where that method is mounted. */
  HANDFAST_VAULT_AUTH_MOUNT: path('a path such as kubernetes', `${SEGMENT}(/${SEGMENT})*`).default(
    'kubernetes',
  ),
  /** The service account's token, read at each login. */
  HANDFAST_VAULT_JWT_FILE: z
    .string()
    .default('/var/run/secrets/kubernetes.io/serviceaccount/token'),
  /** Vault's URL. */
  VAULT_ADDR: z.string().optional(),
  /** Its token, unless a role is set. */
  VAULT_TOKEN: z.string().optional(),
  /** Its namespace. */
  VAULT_NAMESPACE: z.string().optional(),
  /** A file with its CA. */
  VAULT_CACERT: z.string().optional(),
  /** A file with a client certificate for it. */
  VAULT_CLIENT_CERT: z.string().optional(),
  /** A file with that certificate's key. */
  VAULT_CLIENT_KEY: z.string().optional(),
});
export type VaultSettings = z.infer<typeof VaultSettings>;

export function checkVaultSettings(settings: VaultSettings, context: z.RefinementCtx): void {
  const refuse = (name: keyof VaultSettings, message = 'set'): void =>
    context.addIssue({ code: 'custom', path: [name], message });
  const { HANDFAST_VAULT_KEY: key, VAULT_ADDR: address = '' } = settings;
  if (!key && settings.HANDFAST_VAULT_SIGNS.length > 0)
    refuse('HANDFAST_VAULT_SIGNS', 'left out, unless HANDFAST_VAULT_KEY is set');
  if (!key && !settings.HANDFAST_PREVIOUS_VAULT_KEY) return;
  if (!/^https?:$/.test(URL.parse(address)?.protocol ?? ''))
    refuse('VAULT_ADDR', 'an http or https URL');
  if (!settings.HANDFAST_VAULT_ROLE && !/^[!-~]+$/.test(settings.VAULT_TOKEN ?? ''))
    refuse('VAULT_TOKEN', 'a token, with no space in it');
}
