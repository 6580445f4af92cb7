import { invalidRequest } from '@handfast/errors';
import { z } from 'zod';
import { RegistrationStatus } from './lifecycle.ts';
import { RecognitionState } from './recognition.ts';

/** The action that every call through the gateway is. Its resource is the callee. */
export const CALL_ACTION = 'a2a.call';

const Names = z.array(z.string().trim().min(1).max(600)).max(64);

export const DelegationMode = z.enum([
  'non_delegable',
  'delegable_once',
  'delegable_within_scope',
  'delegable_to_named_agents',
]);

/** What a grant allows. An absent or empty scope allows anything. */
export const GrantScope = z.object({
  action_classes: Names.min(1),
  resource_scope: Names.optional(),
  purpose_scope: Names.optional(),
  jurisdiction_scope: Names.optional(),
  prohibitions: Names.optional(),
  limits: z
    .strictObject({
      currency: z.string().trim().toUpperCase().min(1).max(16).optional(),
      per_transaction: z.number().min(0).optional(),
      aggregate: z.number().min(0).optional(),
    })
    .optional(),
  required_approvals: z
    .array(z.strictObject({ condition: z.string().max(100), approval: z.string().min(1).max(200) }))
    .max(16)
    .optional(),
});
export type GrantScope = z.infer<typeof GrantScope>;

/** A call as such has no amount, purpose or place, so a grant that tested one would stop them all. */
export function assertEvaluable(terms: GrantScope): void {
  const {
    purpose_scope: purposes,
    jurisdiction_scope: places,
    required_approvals: approvals,
  } = terms;
  const isConditional = terms.limits ?? [purposes, places, approvals].some((list) => list?.length);
  if (isConditional && terms.action_classes.includes(CALL_ACTION)) {
    const message = `A grant of ${CALL_ACTION} can be limited only by resource and time. Put limits on a grant of the typed action.`;
    throw invalidRequest(message);
  }
}

/** A grant as it was issued. It never changes. */
export const GrantTerms = GrantScope.extend({
  record_id: z.string(),
  issuer: z.string(),
  subject: z.object({ principal: z.string(), agent: z.string() }),
  issued_at: z.string(),
  effective_from: z.string(),
  effective_until: z.string().nullable(),
  delegation_mode: DelegationMode,
  /** With `delegable_to_named_agents`: their registry ids. */
  delegates: Names.optional(),
  derives_from: z.string().optional(),
  supersedes: Names.optional(),
});
export type GrantTerms = z.infer<typeof GrantTerms>;

export const GrantStatus = z.enum(['active', 'suspended', 'revoked']);
export type GrantStatus = z.infer<typeof GrantStatus>;

/** A grant as it stands, with the standing of the agent that holds it. */
export const Link = GrantTerms.extend({
  status: GrantStatus,
  holder: RegistrationStatus,
  /** Of the principal's and the holder's domains, where one is recorded. */
  recognitions: z
    // Recorded decisions leave out the `null` of one that has no end.
    .array(RecognitionState.extend({ effective_until: z.string().nullable().default(null) }))
    .optional(),
});
export type Link = z.infer<typeof Link>;

/** From the principal's own grant down to the one that an agent holds. */
export const Chain = z.array(Link);
export type Chain = z.infer<typeof Chain>;

/** Only the principal may assert that an agent acts for it. */
export function isCompetentIssuer(relationship: string, issuerRole: string): boolean {
  return relationship === 'acts_for' && issuerRole === 'principal';
}

const BOUND_TO_CONTROLLER = new Set([
  'delegations',
  'assurance_claims',
  'runtime_credentials',
  'accountable_entity_status',
  'sponsor_endorsements',
  'confidential_evidence_access',
  'governance_recognition',
  'downstream_authority',
]);

/** What becomes of a kind of assertion when an agent's controller changes. */
export function effectOfTransfer(
  assertion: string,
  novations: string[],
): 'remains_valid' | 'requires_reissuance' {
  return BOUND_TO_CONTROLLER.has(assertion) && !novations.includes(assertion)
    ? 'requires_reissuance'
    : 'remains_valid';
}
