import { z } from 'zod';

/** A caller's owner, by name, and its labels. Both are empty for an agent that is hosted elsewhere. */
export const Membership = z.object({ owner: z.string(), labels: z.record(z.string(), z.string()) });
export type Membership = z.infer<typeof Membership>;
