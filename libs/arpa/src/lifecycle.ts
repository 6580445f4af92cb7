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

export function mayAct(status: RegistrationStatus): boolean {
  return status === 'active' || status === 'restricted';
}

export const HistoricalEffect = z.enum([
  'none',
  'prospective',
  'governance_defined',
  'retroactive',
  'indeterminate',
]);
export type HistoricalEffect = z.infer<typeof HistoricalEffect>;

/** What is recorded with a change of status. */
export const TransitionDetails = z.object({
  reasonCode: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[\w.-]{1,64}$/, 'use a short code, such as key_leaked')
    .optional(),
  basis: z.string().trim().min(1).max(500).optional().describe('The ruling or evidence relied on.'),
  restrictions: z.array(z.string().trim().min(1).max(200)).max(16).optional(),
  successor: z.string().trim().min(1).max(600).optional(),
  historicalEffect: HistoricalEffect.optional(),
});
export type TransitionDetails = z.infer<typeof TransitionDetails>;

/** What a move needs recorded and lacks. Other restorations rest on the operator's own command. */
export function unmetPrecondition(
  from: RegistrationStatus,
  to: RegistrationStatus,
  { basis, successor }: TransitionDetails,
): string | undefined {
  if (to === 'superseded' && !successor) return 'a successor';
  if (basis || !mayAct(to)) return undefined;
  if (from === 'revoked') return 'a basis: the ruling that reverses the revocation';
  const isRecovery = from === 'quarantined' || from === 'compromised';
  return isRecovery ? 'a basis: the evidence of its recovery' : undefined;
}

/** The states to pass through, `to` included. The table reaches `revoked` only by a suspension. */
export function transitionPath(
  from: RegistrationStatus,
  to: RegistrationStatus,
): RegistrationStatus[] | undefined {
  if (from === to) return [];
  if (TRANSITIONS[from].includes(to) || (from === 'revoked' && mayAct(to))) return [to];
  if (from === 'compromised' && to === 'revoked') return ['quarantined', 'suspended', to];
  return to === 'revoked' && TRANSITIONS[from].includes('suspended')
    ? ['suspended', to]
    : undefined;
}
