import { PublicUrl, wholeNumber } from '@handfast/service';
import { z } from 'zod';

export const Settings = z.object({
  HANDFAST_PUBLIC_URL: PublicUrl,
  HANDFAST_DENIALS_PER_MINUTE: wholeNumber(1, 1_000_000).default(600),
});
export type Settings = z.infer<typeof Settings>;
