import { z } from 'zod';
import { AgreementRef, AgreementTerms } from '../agreements.ts';
import type { EventDefinitions } from './event.ts';

/** The part of policy's log that is about agreements. */
export const AGREEMENT_EVENTS = {
  AgreementSet: { data: AgreementRef.extend(AgreementTerms.shape) },
  AgreementRemoved: { data: z.object({ name: z.string() }) },
  /** It stays ended, but no longer keeps its two agents out of agreements. */
  ConnectionReinstated: { data: z.object({ connectionId: z.string() }) },
} satisfies EventDefinitions;
