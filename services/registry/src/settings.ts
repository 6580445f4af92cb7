import { duration, RemoteSettings, UrlSettings } from '@handfast/service';
import type { z } from 'zod';

export const Settings = RemoteSettings.extend({
  ...UrlSettings.shape,
  /** Zero when off. */
  HANDFAST_OBSERVE_INTERVAL: duration(30 * 86_400_000, { off: true }).default(3_600_000),
});
export type Settings = z.infer<typeof Settings>;
