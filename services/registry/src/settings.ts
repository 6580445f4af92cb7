import { PublicUrl } from '@handfast/service';
import { z } from 'zod';

export const Settings = z.object({ HANDFAST_PUBLIC_URL: PublicUrl });
export type Settings = z.infer<typeof Settings>;
