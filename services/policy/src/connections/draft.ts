import {
  BUILT_IN_CATALOG,
  CONVERSE_SCOPE,
  Did,
  draftProposal,
  type Proposal,
  signedTextOf,
  termsOf,
} from '@handfast/arp';
import type { DraftConnection, RequestOf } from '@handfast/contracts';
import { HandfastError } from '@handfast/errors';

const DEFAULT_LIFETIME_MS = 30 * 86_400_000;
/** The bearer is a third longer, and must fit the public listener's 64 KiB of headers. */
const MAX_TERMS_BYTES = 40 * 1024;

/** The unsigned proposal for a grant, or the reason why it cannot be made. */
export function draftOf(
  grant: RequestOf<typeof DraftConnection>,
  given: { issuer: string; connectionId: string; proposalId: string; now: Date },
): Proposal {
  const { subject, audience, scopes, policy, obligations } = grant;
  const { issuer, now } = given;
  if (!Did.safeParse(audience).success)
    throw new HandfastError('invalid_request', `The peer ${audience} is not a DID.`);
  if (subject === audience)
    throw new HandfastError('invalid_request', 'An agent cannot be paired with itself.');
  const expiresAt = grant.expiresAt ?? new Date(now.getTime() + DEFAULT_LIFETIME_MS).toISOString();
  if (Date.parse(expiresAt) <= now.getTime())
    throw new HandfastError('invalid_request', `The expiry ${expiresAt} is in the past.`);

  const proposal = draftProposal(
    {
      proposal_id: given.proposalId,
      connection_id: given.connectionId,
      issuer,
      subject,
      audience,
      purpose: grant.purpose ?? 'A2A calls',
      expires_at: expiresAt,
      created_at: now.toISOString(),
      scopes:
        scopes.length === 0 && policy === undefined ? [{ id: CONVERSE_SCOPE, params: {} }] : scopes,
      ownCedar: policy?.trim(),
      obligations,
    },
    BUILT_IN_CATALOG,
  );
  const [obligation] = proposal.obligations;
  if (obligation) {
    throw new HandfastError(
      'obligation_unsupported',
      `This gateway does not enforce the obligation ${obligation.type}, so it will not sign terms that promise it.`,
    );
  }
  if (Buffer.byteLength(signedTextOf(termsOf(proposal))) > MAX_TERMS_BYTES) {
    throw new HandfastError(
      'policy_invalid',
      `The terms are over the limit of ${MAX_TERMS_BYTES / 1024} KiB.`,
    );
  }
  return proposal;
}
