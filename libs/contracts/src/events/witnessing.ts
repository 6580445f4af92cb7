import { Alarm, Conflict } from '@handfast/evidence';
import { z } from 'zod';
import type { EventDefinitions } from './event.ts';

/** In policy's log, since the ledger has none from which taps and channels could hear of it. */
export const WITNESSING_EVENTS = {
  /** A log that this gateway witnesses does not extend what was cosigned. */
  LedgerAlarmRaised: { data: z.object({ origin: z.string(), status: Alarm, evidence: Conflict }) },
} satisfies EventDefinitions;
