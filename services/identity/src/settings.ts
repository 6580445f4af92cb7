import {
  duration,
  MirrorSuffix,
  RemoteSettings,
  RuntimeSettings,
  UrlSettings,
} from '@handfast/service';
import type { z } from 'zod';
import { MASTER_KEY_CHECKS, MasterKeySettings } from './master-key/settings.ts';
import { checkOidcSettings, SignInSettings } from './sign-in/settings.ts';

export const Settings = RuntimeSettings.extend({
  ...RemoteSettings.shape,
  ...MasterKeySettings.shape,
  ...SignInSettings.shape,
  ...UrlSettings.shape,
  /** Zero when off. */
  HANDFAST_CARD_CHECK_INTERVAL: duration(7 * 86_400_000, { off: true }).prefault('15m'),
  HANDFAST_MIRROR_SUFFIX: MirrorSuffix.optional(),
})
  .superRefine(checkOidcSettings)
  .check(...MASTER_KEY_CHECKS);
export type Settings = z.infer<typeof Settings>;
