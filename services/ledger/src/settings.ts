import { PublicUrl } from '@handfast/service';
import { z } from 'zod';

export const Settings = z.object({
  HANDFAST_PUBLIC_URL: PublicUrl,
  /** The path of a file that holds a checkpoint which this ledger once signed. */
  HANDFAST_KNOWN_CHECKPOINT: z.string().optional(),
});
export type Settings = z.infer<typeof Settings>;
