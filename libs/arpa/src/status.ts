import { z } from 'zod';
import { isTerminal, mayAct, RegistrationStatus } from './lifecycle.ts';
import { checkRecognition, type RecognitionState } from './recognition.ts';

/** How long a reader may rely on a status document, or on a decision receipt. */
export const STATUS_MAX_AGE_SECONDS = 60;

export const StatusDocument = z.object({
  agent_id: z.string(),
  registration: RegistrationStatus,
  operation: z.string(),
  security: z.string(),
  authority: z.string(),
  assurance: z.string(),
  restrictions: z.array(z.string()).optional(),
  effective_at: z.string(),
  observed_at: z.string(),
  valid_until: z.string(),
  source: z.string(),
});
export type StatusDocument = z.infer<typeof StatusDocument>;

type Dimension = Partial<Record<RegistrationStatus, string>>;

const OPERATION: Dimension = { restricted: 'restricted', quarantined: 'quarantined' };
const SECURITY: Dimension = {
  quarantined: 'containment_in_progress',
  compromised: 'confirmed_compromise',
  under_investigation: 'under_investigation',
};
const AUTHORITY: Dimension = {
  active: 'valid',
  restricted: 'conditional',
  compromised: 'revoked',
  revoked: 'revoked',
  retired: 'expired',
  superseded: 'superseded',
};
const UNRECOGNISED = {
  recognition_active: undefined,
  recognition_withdrawn: 'revoked',
  recognition_expired: 'expired',
};

/** Every dimension follows from the registration and recognition. No agent is assessed. */
export function statusDocumentOf(known: {
  agentId: string;
  status: RegistrationStatus;
  restrictions?: string[];
  recognition?: RecognitionState;
  effectiveAt: string;
  observedAt: string;
  source: string;
}): StatusDocument {
  const { status, restrictions, recognition, observedAt } = known;
  const unrecognised =
    recognition && mayAct(status)
      ? UNRECOGNISED[checkRecognition(recognition, observedAt)]
      : undefined;
  return {
    agent_id: known.agentId,
    registration: status,
    operation: OPERATION[status] ?? (isTerminal(status) ? 'offline' : 'available'),
    security: SECURITY[status] ?? 'normal',
    authority: unrecognised ?? AUTHORITY[status] ?? 'suspended',
    assurance: 'indeterminate',
    ...(restrictions?.length && { restrictions }),
    effective_at: known.effectiveAt,
    observed_at: observedAt,
    valid_until: new Date(Date.parse(observedAt) + STATUS_MAX_AGE_SECONDS * 1000).toISOString(),
    source: known.source,
  };
}
