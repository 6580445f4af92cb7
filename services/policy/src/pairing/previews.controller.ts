import { readInvitation, verifyTerms } from '@handfast/arp';
import { Handles } from '@handfast/bus';
import { type InvitationPreview, PreviewInvitation, type RequestOf } from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Connections } from '../connections/connections.ts';
import { Lines } from '../connections/lines.ts';
import { plainTermsOf } from '../connections/plain-terms.ts';
import { PartyFinder } from '../partners/party-finder.ts';
import { Scopes } from '../scopes/scopes.ts';
import { offeredOf } from '../connections/digests.ts';
import { assertVerified, invalidInvitation } from './invitations.ts';

const CLOSINGS: Partial<Record<string, InvitationPreview['closedAs']>> = {
  declined: 'declined',
  revoked: 'withdrawn',
  expired: 'expired',
};

/** What anyone who holds an invitation may read of it. */
@Controller()
export class PreviewsController {
  constructor(
    private readonly connections: Connections,
    private readonly lines: Lines,
    private readonly parties: PartyFinder,
    private readonly scopes: Scopes,
  ) {}

  /** Only terms that an owner here has offered are read, so a stranger makes us ask no other host. */
  @Handles(PreviewInvitation)
  async preview({ invitation }: RequestOf<typeof PreviewInvitation>): Promise<InvitationPreview> {
    const proposal = readInvitation(invitation);
    const stored = await this.connections.find(proposal.connection_id);
    if (
      stored?.termsDigest !== offeredOf(proposal, 'hosted', null).termsDigest ||
      !(await this.parties.findHosted(proposal.subject))
    )
      throw invalidInvitation('It was not made on this gateway, or has been changed since.');

    const resolveDid = this.parties.resolverFor(proposal);
    // One that has expired is still shown, as closed.
    const now = new Date(stored.createdAt);
    assertVerified(
      await verifyTerms(stored.terms, ['subject'], (owner) => proposal.sigs[owner], {
        resolveDid,
        now,
      }),
    );
    const { status, subject, audience, purpose, policies, obligations, expires } =
      await this.lines.viewOf(stored);
    return {
      isOpen: status === 'proposed',
      // What became of a connection is not for everyone who has seen its invitation.
      closedAs: stored.countersigner === null ? (CLOSINGS[status] ?? null) : 'accepted',
      audience,
      purpose,
      policies,
      obligations,
      expires,
      ...plainTermsOf(stored, await this.scopes.catalog()),
      proposer: (await this.parties.inspect(subject)).report,
    };
  }
}
