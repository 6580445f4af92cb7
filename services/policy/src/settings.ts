import { duration, PublicUrl, wholeNumber } from '@handfast/service';
import { z } from 'zod';

export const Settings = z.object({
  HANDFAST_PUBLIC_URL: PublicUrl,
  HANDFAST_DENIALS_PER_MINUTE: wholeNumber(1, 1_000_000).default(600),
  /** Zero when off. */
  HANDFAST_REPEAT_WINDOW: duration(7 * 86_400_000, { off: true }).default(600_000),
});
export type Settings = z.infer<typeof Settings>;
