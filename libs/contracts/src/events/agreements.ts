import { z } from 'zod';
import { AgreementRef, AgreementTerms } from '../agreements.ts';
import { Observed } from '../observing.ts';
import type { EventDefinitions } from './event.ts';

/** The part of policy's log that is about agreements, and the observing that leads to them. */
export const AGREEMENT_EVENTS = {
  AgreementSet: { data: AgreementRef.extend(AgreementTerms.shape) },
  AgreementRemoved: { data: z.object({ name: z.string() }) },
  /** It stays ended, but no longer keeps its two agents out of agreements. */
  ConnectionReinstated: { data: z.object({ connectionId: z.string() }) },
  ObservingStarted: { data: Observed },
  /** Before its time. Otherwise it ends at `until`, with no event. */
  ObservingEnded: { data: Observed.pick({ agent: true }) },
} satisfies EventDefinitions;
