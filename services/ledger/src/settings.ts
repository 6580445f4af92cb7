import { duration, PublicUrl, RemoteSettings } from '@handfast/service';
import { z } from 'zod';

export const Settings = RemoteSettings.extend({
  HANDFAST_PUBLIC_URL: PublicUrl,
  /** The path of a file that holds a checkpoint which this ledger once signed. */
  HANDFAST_KNOWN_CHECKPOINT: z.string().optional(),
  HANDFAST_WITNESS_INTERVAL: duration(86_400_000, { off: true }).prefault('1m'),
});
export type Settings = z.infer<typeof Settings>;
