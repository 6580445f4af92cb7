import {
  AdminUrlSettings,
  duration,
  MirrorSuffix,
  UrlSettings,
  RemoteSettings,
  RuntimeSettings,
  wholeNumber,
} from '@handfast/service';
import { z } from 'zod';
import { ClusterSettings } from './issuers/cluster.ts';

export const Settings = z.object({
  ...RemoteSettings.shape,
  ...RuntimeSettings.shape,
  ...ClusterSettings.shape,
  ...AdminUrlSettings.shape,
  ...UrlSettings.shape,
  HANDFAST_PAIRING_INBOX_SIZE: wholeNumber(0, 10_000).default(100),
  HANDFAST_PAIRING_INBOX_LIFETIME: duration(90 * 86_400_000).prefault('7d'),
  /** Zero when off. */
  HANDFAST_REVOCATION_POLL: duration(86_400_000, { off: true }).prefault('300s'),
  HANDFAST_APPROVAL_TIMEOUT: duration(30 * 86_400_000).prefault('24h'),
  HANDFAST_MIRROR_SUFFIX: MirrorSuffix.optional(),
  /** Zero when off. */
  HANDFAST_MAX_SEALING_LAG: duration(86_400_000, { off: true }).prefault('60s'),
  /** Zero when off. */
  HANDFAST_INPUT_RETENTION: duration(3_650 * 86_400_000, { off: true }).prefault('off'),
  HANDFAST_DENIALS_PER_MINUTE: wholeNumber(1, 1_000_000).default(600),
  /** Zero when off. */
  HANDFAST_REPEAT_WINDOW: duration(7 * 86_400_000, { off: true }).default(600_000),
});
export type Settings = z.infer<typeof Settings>;
