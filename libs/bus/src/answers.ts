import { ErrorFields } from '@handfast/contracts';
import { ERROR_STATUS, type ErrorCode } from '@handfast/errors';
import { z } from 'zod';
import { Parcel } from './parcels.ts';

const Answer = z.object({
  index: z.int(),
  /** The reply or, with `error`, the error's message. */
  parcel: Parcel,
  error: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]).optional(),
  fields: ErrorFields.optional(),
});
export type Answer = z.infer<typeof Answer>;

/**
 * A bus request is a list of parcels. Its reply is a run of these, each sent as soon as some of the
 * requests are done, so that a slow one does not hold up the rest.
 */
export const Answers = z.object({ answers: z.array(Answer), isLast: z.boolean() });

/** The text of `Answers`, from those of its answers. */
export const answersOf = (packed: string[], isLast: boolean): Buffer =>
  Buffer.from(`{"answers":[${packed.join()}],"isLast":${isLast}}`);

/** While it works on a batch, a handler sends an empty list this often. */
export const HEARTBEAT_MS = 1_000;
/** After this much silence the caller takes the handler's process for dead. */
export const SILENCE_MS = 5_000;
