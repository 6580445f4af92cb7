import { setting } from '@handfast/service';
import { z } from 'zod';
import { checkVaultSettings, VaultSettings } from '../kms/settings.ts';

function parseKey(text: string): Buffer | undefined {
  if (/^[0-9a-f]{64}$/i.test(text)) return Buffer.from(text, 'hex');
  return /^[\w+/-]{43}=?$/.test(text) ? Buffer.from(text, 'base64') : undefined;
}

function parseKeys(text: string): Buffer[] | undefined {
  const keys = text.split(/[\s,]+/).map(parseKey);
  return keys.every((key) => key !== undefined) ? keys : undefined;
}

const A_KEY = '32 random bytes in base64 or hex, as `handfast init` writes';

export const MasterKeySettings = VaultSettings.extend({
  /**
   * 32 bytes in hex or base64, which wrap every stored secret. Leave it out beside
   * `HANDFAST_VAULT_KEY`.
   */
  HANDFAST_MASTER_KEY: setting(A_KEY, parseKey).optional(),
  /** The keys that `key rewrap` is to leave, with commas between. */
  HANDFAST_PREVIOUS_MASTER_KEY: setting(A_KEY, parseKeys).default([]),
  /** Set by `handfast up` when its data folder holds the master key. */
  HANDFAST_UP_STATE_FILE: z.string().optional(),
});
export type MasterKeySettings = z.infer<typeof MasterKeySettings>;

const SOURCES: unknown[] = ['HANDFAST_MASTER_KEY', 'HANDFAST_VAULT_KEY'];

export const MASTER_KEY_CHECKS = [
  z.refine<MasterKeySettings>((given) => !given.HANDFAST_MASTER_KEY !== !given.HANDFAST_VAULT_KEY, {
    path: ['HANDFAST_MASTER_KEY'],
    error:
      'left out beside HANDFAST_VAULT_KEY. Give the one that you are leaving as HANDFAST_PREVIOUS_MASTER_KEY or HANDFAST_PREVIOUS_VAULT_KEY',
    // So that it is named together with whatever else is missing.
    when: ({ issues }) => !issues.some(({ path }) => SOURCES.includes(path?.[0])),
  }),
  z.superRefine<MasterKeySettings>(checkVaultSettings),
];
