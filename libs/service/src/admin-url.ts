import { z } from 'zod';
import { PublicUrl, wholeNumber } from './settings.ts';

export const AdminUrlSettings = z.object({
  /** The admin listener's port. */
  HANDFAST_ADMIN_PORT: wholeNumber(1, 65_535).default(8081),
  /** Where browsers reach the admin listener, if not at that port on `127.0.0.1`. */
  HANDFAST_ADMIN_URL: PublicUrl.optional(),
});

/** Where browsers reach the admin listener. */
export function adminUrlOf(settings: z.infer<typeof AdminUrlSettings>): string {
  return settings.HANDFAST_ADMIN_URL ?? `http://127.0.0.1:${settings.HANDFAST_ADMIN_PORT}`;
}
