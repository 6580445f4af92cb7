import {
  AdminUrlSettings,
  duration,
  InputRetentionSettings,
  MirrorSettings,
  UrlSettings,
  RemoteSettings,
  RuntimeSettings,
  wholeNumber,
} from '@handfast/service';
import { z } from 'zod';
import { ClusterSettings } from './issuers/cluster.ts';

export const MAX_REPEAT_WINDOW_MS = 7 * 86_400_000;

export const Settings = z.object({
  ...RemoteSettings.shape,
  ...RuntimeSettings.shape,
  ...ClusterSettings.shape,
  ...AdminUrlSettings.shape,
  ...UrlSettings.shape,
  /** Requests to pair that may wait for one agent. More get HTTP 429. */
  HANDFAST_PAIRING_INBOX_SIZE: wholeNumber(0, 10_000).default(100),
  /** How long one waits. */
  HANDFAST_PAIRING_INBOX_LIFETIME: duration(90 * 86_400_000).prefault('7d'),
  /** How often partners' revocation lists are read. */
  HANDFAST_REVOCATION_POLL: duration(86_400_000, { off: true }).prefault('300s'),
  /** How long a held call waits for approval. */
  HANDFAST_APPROVAL_TIMEOUT: duration(30 * 86_400_000).prefault('24h'),
  ...MirrorSettings.shape,
  /** How far the ledger may fall behind before calls get HTTP 503. */
  HANDFAST_MAX_SEALING_LAG: duration(86_400_000, { off: true }).prefault('60s'),
  ...InputRetentionSettings.shape,
  /**
   * Denials recorded singly, for each agent, connection, reason and replica. The rest make one
   * record a minute.
   */
  HANDFAST_DENIALS_PER_MINUTE: wholeNumber(1, 1_000_000).default(600),
  /** How long the same message gets the first one's task, and is not delivered again. */
  HANDFAST_REPEAT_WINDOW: duration(MAX_REPEAT_WINDOW_MS, { off: true }).prefault('10m'),
});
export type Settings = z.infer<typeof Settings>;
