import { duration, RemoteSettings, UrlSettings } from '@handfast/service';
import type { z } from 'zod';

export const Settings = RemoteSettings.extend({
  ...UrlSettings.shape,
  /** How often published cards are fetched again. */
  HANDFAST_OBSERVE_INTERVAL: duration(30 * 86_400_000, { off: true }).prefault('1h'),
});
export type Settings = z.infer<typeof Settings>;
