import { CloudEvent } from '@handfast/contracts';
import { z } from 'zod';
import type { Route } from '../route.ts';

export const TAP_ROUTES = {
  listEvents: {
    method: 'GET',
    path: '/v1/events',
    summary: 'Read events, oldest first. Ask again with the cursor to follow them.',
    roles: ['auditor'],
    input: z.object({
      subject: z.string().max(256).default('>').describe('A tap subject, with wildcards.'),
      since: z.iso.datetime({ offset: true }).optional().describe('By default, now.'),
      cursor: z.string().min(1).max(1024).optional(),
    }),
    output: z.object({
      items: z.array(CloudEvent),
      next_cursor: z.string(),
      more: z.boolean().describe('Whether the next page is there already.'),
      begins: z
        .array(z.object({ log: z.string(), position: z.int(), after: z.string() }))
        .optional()
        .describe('The logs of which `since` reaches into an archive, and where each now begins.'),
    }),
  },
} as const satisfies Record<string, Route>;
