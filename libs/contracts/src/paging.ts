import { z } from 'zod';

export const MAX_PAGE_SIZE = 1_000;

export const PageRequest = z.object({
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).default(50),
  cursor: z.string().min(1).max(1024).optional(),
});
export type PageRequest = z.infer<typeof PageRequest>;

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; next_cursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ items: z.array(item), next_cursor: z.string().nullable() });
}

/** Ingress adds this to what an owner asks: only what concerns the agents with these DIDs. */
export const Among = z.object({ among: z.array(z.string()).optional() });
export type Among = z.infer<typeof Among>;
