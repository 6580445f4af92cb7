import type { z } from 'zod';

// The `data` of every event, by type. Logs, taps and ledger records keep it for ever, so it holds
// nothing that a caller wrote and no secret: those go in the event's erasable content.

/** The union of `{type, data}` that a table of event schemas describes. */
export type EventOf<Schemas extends Record<string, z.ZodType>> = {
  [Type in keyof Schemas & string]: { type: Type; data: z.infer<Schemas[Type]> };
}[keyof Schemas & string];
