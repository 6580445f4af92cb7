import { duration, PublicUrl, RemoteSettings } from '@handfast/service';
import { z } from 'zod';

export const Settings = RemoteSettings.extend({
  HANDFAST_PUBLIC_URL: PublicUrl,
  /** A file with a checkpoint that this ledger once signed, and must still extend. */
  HANDFAST_KNOWN_CHECKPOINT: z.string().optional(),
  /** How often witnesses are asked to cosign. With `off` the gateway only answers others. */
  HANDFAST_WITNESS_INTERVAL: duration(86_400_000, { off: true }).prefault('1m'),
});
export type Settings = z.infer<typeof Settings>;
