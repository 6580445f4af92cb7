import {
  duration,
  MirrorSettings,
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
  /** How often each A2A runtime's card is checked for changes. */
  HANDFAST_CARD_CHECK_INTERVAL: duration(7 * 86_400_000, { off: true }).prefault('15m'),
  ...MirrorSettings.shape,
})
  .superRefine(checkOidcSettings)
  .check(...MASTER_KEY_CHECKS);
export type Settings = z.infer<typeof Settings>;
