import { termsOf, verifyTerms } from '@handfast/arp';
import { Handles } from '@handfast/bus';
import {
  AcceptInvitation,
  type Connection,
  DeclineInvitation,
  type ReplyOf,
  type RequestOf,
  type Review,
  ReviewInvitation,
} from '@handfast/contracts';
import { Controller } from '@nestjs/common';
import { Connections } from '../connections/connections.ts';
import { plainTermsOf } from '../connections/plain-terms.ts';
import { PROPOSED } from '../connections/progress.ts';
import { trustedKeyOf } from '../connections/signatories.ts';
import { viewOf } from '../connections/view.ts';
import { Courier } from '../partners/courier.ts';
import { PartyFinder } from '../partners/party-finder.ts';
import { Scopes } from '../scopes/scopes.ts';
import { Countersignatures } from './countersignatures.ts';
import { Inbox } from './inbox.ts';
import { assertVerified, Invitations } from './invitations.ts';
import { Withdrawals } from './withdrawals.ts';

/** What the owner of the invited agent does. */
@Controller()
export class InvitationsController {
  constructor(
    private readonly invitations: Invitations,
    private readonly countersignatures: Countersignatures,
    private readonly connections: Connections,
    private readonly parties: PartyFinder,
    private readonly scopes: Scopes,
    private readonly courier: Courier,
    private readonly inbox: Inbox,
    private readonly withdrawals: Withdrawals,
  ) {}

  @Handles(ReviewInvitation)
  async review({ invitation: text }: RequestOf<typeof ReviewInvitation>): Promise<Review> {
    const invitation = await this.invitations.open(text);
    const { proposal, offered } = invitation;
    const subject = await this.invitations.vet(invitation);
    if (offered.kind === 'remote') await this.withdrawals.assertStands(proposal);
    const audience = await this.parties.inspect(proposal.audience);
    const old = await this.invitations.replacedBy(invitation);
    return {
      isNewOwner: !!old && proposal.issuer !== trustedKeyOf(old),
      ...viewOf({ ...offered, ...PROPOSED, createdAt: proposal.created_at }),
      ...plainTermsOf(
        offered,
        await this.invitations.catalogOf(invitation),
        await this.scopes.catalog(),
      ),
      parties: { subject: subject.report, audience: audience.report },
    };
  }

  @Handles(AcceptInvitation)
  async accept({
    invitation,
    ...given
  }: RequestOf<typeof AcceptInvitation>): Promise<ReplyOf<typeof AcceptInvitation>> {
    return this.countersignatures.give(await this.invitations.open(invitation), given);
  }

  /** Only the issuer's signature is checked: terms that could never be accepted can be declined. */
  @Handles(DeclineInvitation)
  async decline({ invitation, actor }: RequestOf<typeof DeclineInvitation>): Promise<Connection> {
    const { proposal, offered } = await this.invitations.open(invitation);
    const resolveDid = this.parties.resolverFor(proposal);
    assertVerified(
      await verifyTerms(termsOf(proposal), ['subject'], (owner) => proposal.sigs[owner], {
        resolveDid,
      }),
    );
    const connectionId = proposal.connection_id;
    const connection = await this.connections.execute(actor, {
      type: 'decline',
      connectionId,
      offered,
    });
    await this.inbox.settle({ connection_id: connectionId }, { status: 'dismissed' });
    this.courier.wake();
    return viewOf(connection);
  }
}
