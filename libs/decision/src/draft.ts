import {
  type Catalog,
  compileEach,
  CONVERSE_SCOPE,
  Did,
  draftProposal,
  type Obligation,
  type Proposal,
  type ScopeSelection,
  signedTextOf,
  termsOf,
  tidySelections,
} from '@handfast/arp';
import { HandfastError, invalidRequest } from '@handfast/errors';

const DEFAULT_LIFETIME_MS = 30 * 86_400_000;
/** The bearer is a third longer, and must fit the public listener's 64 KiB of headers. */
const MAX_TERMS_BYTES = 40 * 1024;

interface Offer {
  subject: string;
  audience: string;
  purpose?: string;
  scopes: ScopeSelection[];
  policy?: string;
  obligations: Obligation[];
  expiresAt?: string;
}

/** The unsigned proposal for a grant, or the reason why it cannot be made. */
export function draftOf(
  grant: Offer,
  given: { issuer: string; connectionId: string; proposalId: string; now: Date; catalog: Catalog },
): Proposal {
  const { subject, audience, policy, obligations } = grant;
  const { issuer, now, catalog } = given;
  if (!Did.safeParse(audience).success) throw invalidRequest(`The peer ${audience} is not a DID.`);
  if (subject === audience) throw invalidRequest('An agent cannot be paired with itself.');
  const expiresAt = grant.expiresAt ?? new Date(now.getTime() + DEFAULT_LIFETIME_MS).toISOString();
  if (Date.parse(expiresAt) <= now.getTime())
    throw invalidRequest(`The expiry ${expiresAt} is in the past.`);

  const isBare = grant.scopes.length === 0 && policy === undefined;
  const scopes = tidySelections(
    isBare ? [{ id: CONVERSE_SCOPE, params: {} }] : grant.scopes,
    catalog,
  );
  // ARP signs a scope's obligations with their placeholders unfilled, so the values are signed beside them.
  const filled = compileEach(scopes, audience, catalog).flatMap((scope) => scope.filledObligations);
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
      scopes,
      ownCedar: policy?.trim(),
      obligations: [...filled, ...obligations],
    },
    catalog,
  );
  if (Buffer.byteLength(signedTextOf(termsOf(proposal))) > MAX_TERMS_BYTES) {
    throw new HandfastError(
      'policy_invalid',
      `The terms are over the limit of ${MAX_TERMS_BYTES / 1024} KiB.`,
    );
  }
  return proposal;
}
