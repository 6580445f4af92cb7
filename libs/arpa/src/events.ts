import { z } from 'zod';
import type { RegistrationStatus } from './lifecycle.ts';

export const ArpaEvent = z.object({
  event_id: z.string(),
  event_type: z.string(),
  subject: z.string(),
  sequence: z.int(),
  occurred_at: z.string(),
  effective_at: z.string(),
  issuer: z.string(),
  reason_code: z.string(),
  record_refs: z.array(z.string()),
});
export type ArpaEvent = z.infer<typeof ArpaEvent>;

export function eventTypeOf(from: RegistrationStatus, to: RegistrationStatus): string {
  if (to === 'active')
    return from === 'provisioned' || from === 'pending_assurance'
      ? 'agent.activated'
      : 'status.restored';
  return to === 'pending_assurance' || to === 'under_investigation'
    ? 'agent.updated'
    : `agent.${to}`;
}
