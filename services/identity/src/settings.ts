import {
  MirrorSuffix,
  PublicUrl,
  RemoteSettings,
  RuntimeSettings,
  setting,
} from '@handfast/service';
import type { z } from 'zod';
import { checkOidcSettings, SignInSettings } from './sign-in/settings.ts';

const MasterKey = setting('32 random bytes in base64 or hex, as `handfast init` writes', (text) => {
  if (/^[0-9a-f]{64}$/i.test(text)) return Buffer.from(text, 'hex');
  return /^[\w+/-]{43}=?$/.test(text) ? Buffer.from(text, 'base64') : undefined;
});

export const Settings = RuntimeSettings.extend({
  ...RemoteSettings.shape,
  ...SignInSettings.shape,
  HANDFAST_PUBLIC_URL: PublicUrl,
  HANDFAST_MIRROR_SUFFIX: MirrorSuffix.optional(),
  HANDFAST_MASTER_KEY: MasterKey,
}).superRefine(checkOidcSettings);
export type Settings = z.infer<typeof Settings>;
