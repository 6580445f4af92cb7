import { z } from 'zod';
import type { EventDefinitions } from './event.ts';

const connectionId = z.string().nullable();

/** In policy's log. */
export const EVIDENCE_EVENTS = {
  /** The decisions that follow were made by these versions. */
  EngineChanged: { data: z.object({ handfast: z.string(), cedar: z.string() }) },
  InputsErased: {
    data: z.object({
      connectionId,
      taskId: z.string().nullable(),
      /** The events in this log whose content is gone. */
      positions: z.array(z.int()),
      /** By `delete_after`. The rest is kept for `audit explain`, but no longer matches its digest. */
      only: z.literal('message').optional(),
    }),
  },
  LegalHoldPlaced: {
    data: z.object({ id: z.string(), connectionId }),
    content: z.object({ reason: z.string() }),
  },
  LegalHoldReleased: { data: z.object({ id: z.string(), connectionId }) },
} satisfies EventDefinitions;
