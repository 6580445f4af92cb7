import { z } from 'zod';

const connectionId = z.string().nullable();

/** In policy's log. */
export const EVIDENCE_EVENTS = {
  /** The decisions that follow were made by these versions. */
  EngineChanged: z.object({ handfast: z.string(), cedar: z.string() }),
  InputsErased: z.object({
    connectionId,
    taskId: z.string().nullable(),
    /** The events in this log whose content is gone. */
    positions: z.array(z.int()),
    /** By `delete_after`. The rest is kept for `audit explain`, but no longer matches its digest. */
    only: z.literal('message').optional(),
  }),
  LegalHoldPlaced: z.object({ id: z.string(), connectionId }),
  LegalHoldReleased: z.object({ id: z.string(), connectionId }),
};
