import { z } from 'zod';
import { isTerminal, RegistrationStatus } from './lifecycle.ts';

/** How long a reader may rely on a status document. */
const STATUS_LIFETIME_MS = 60_000;

export const StatusDocument = z.object({
  agent_id: z.string(),
  registration: RegistrationStatus,
  operation: z.string(),
  security: z.string(),
  authority: z.string(),
  assurance: z.string(),
  effective_at: z.string(),
  observed_at: z.string(),
  valid_until: z.string(),
  source: z.string(),
});
export type StatusDocument = z.infer<typeof StatusDocument>;

function authorityOf(status: RegistrationStatus): string {
  if (status === 'active') return 'valid';
  if (status === 'restricted') return 'conditional';
  if (!isTerminal(status)) return 'suspended';
  return status === 'retired' ? 'expired' : status;
}

/** This registry keeps the registration state alone. It assesses no agent, and says so. */
export function statusDocumentOf(known: {
  agentId: string;
  status: RegistrationStatus;
  effectiveAt: string;
  observedAt: string;
  source: string;
}): StatusDocument {
  return {
    agent_id: known.agentId,
    registration: known.status,
    operation: isTerminal(known.status) ? 'offline' : 'available',
    security: 'normal',
    authority: authorityOf(known.status),
    assurance: 'indeterminate',
    effective_at: known.effectiveAt,
    observed_at: known.observedAt,
    valid_until: new Date(Date.parse(known.observedAt) + STATUS_LIFETIME_MS).toISOString(),
    source: known.source,
  };
}
