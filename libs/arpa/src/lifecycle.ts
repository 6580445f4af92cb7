import { z } from 'zod';

export const RegistrationStatus = z.enum([
  'provisioned',
  'pending_assurance',
  'active',
  'restricted',
  'suspended',
  'quarantined',
  'compromised',
  'under_investigation',
  'revoked',
  'retired',
  'superseded',
]);
export type RegistrationStatus = z.infer<typeof RegistrationStatus>;

/** ARPA's lifecycle table, less the governance reversal of a revocation. */
export const TRANSITIONS: Record<RegistrationStatus, RegistrationStatus[]> = {
  provisioned: ['pending_assurance', 'active'],
  pending_assurance: ['active', 'restricted'],
  active: [
    'restricted',
    'suspended',
    'quarantined',
    'compromised',
    'under_investigation',
    'retired',
    'superseded',
  ],
  restricted: ['active', 'suspended', 'retired', 'superseded'],
  suspended: ['active', 'restricted', 'revoked'],
  quarantined: ['suspended', 'restricted'],
  compromised: ['quarantined', 'restricted'],
  under_investigation: ['active', 'restricted', 'suspended', 'revoked'],
  revoked: [],
  retired: [],
  superseded: [],
};

export function isTerminal(status: RegistrationStatus): boolean {
  return TRANSITIONS[status].length === 0;
}

/** The states to pass through, `to` included. The table reaches `revoked` only by a suspension. */
export function transitionPath(
  from: RegistrationStatus,
  to: RegistrationStatus,
): RegistrationStatus[] | undefined {
  if (from === to) return [];
  if (TRANSITIONS[from].includes(to)) return [to];
  return to === 'revoked' && TRANSITIONS[from].includes('suspended')
    ? ['suspended', to]
    : undefined;
}
