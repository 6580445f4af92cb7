import { Terms } from '@handfast/arp';
import { Decision, Reason } from '@handfast/decision';
import { z } from 'zod';
import type { EventOf } from './event.ts';

const connection = z.object({ connectionId: z.string() });

export const POLICY_EVENTS = {
  ConnectionProposed: connection.extend({ terms: Terms, termsDigest: z.string() }),
  ConnectionAccepted: connection.extend({ countersigner: z.string(), tokenDigest: z.string() }),
  ConnectionSuspended: connection,
  ConnectionResumed: connection,
  ConnectionRevoked: connection,
  BearerDisclosed: connection,
  CallDecided: Decision.omit({ errors: true }).extend({
    callee: z.string(),
    /** These four are null unless the caller presented a genuine token for this callee. */
    connectionId: z.string().nullable(),
    caller: z.string().nullable(),
    termsDigest: z.string().nullable(),
    taskId: z.string().nullable(),
    /** The digest of the callee's card, which the registry keeps as a snapshot. */
    snapshot: z.string(),
  }),
  RefusalsCounted: z.object({
    callee: z.string(),
    connectionId: z.string().nullable(),
    reason: Reason,
    count: z.int(),
    since: z.string(),
    /** The recorded decision that these refusals resembled, and that their callers were given. */
    like: z.string(),
  }),
};

export type PolicyEvent = EventOf<typeof POLICY_EVENTS>;
