import { z } from 'zod';
import type { Route } from '../route.ts';

export const STATUS_ROUTES = {
  getStatus: {
    method: 'GET',
    path: '/v1/status',
    summary: 'Show which services are down, and how callers should know this gateway.',
    roles: ['auditor', 'approver', 'owner'],
    input: z.object({}),
    output: z.object({
      down: z.array(z.string()),
      halted: z
        .string()
        .nullable()
        .default(null)
        .describe('Why no call is served, after a restore.'),
      sealing: z
        .string()
        .nullable()
        .default(null)
        .describe('Why the ledger signs nothing, or is too far behind.'),
      vault: z.string().nullable().default(null).describe('Why Vault cannot be used.'),
      publicUrl: z.string(),
      key: z.string().nullable().describe("The checkpoint key's `x`, unless identity is down."),
    }),
  },
} as const satisfies Record<string, Route>;
