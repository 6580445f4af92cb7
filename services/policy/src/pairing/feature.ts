import { ConnectionsController } from '../connections/connections.controller.ts';
import { connectionsProjection } from '../connections/connections.projection.ts';
import { Connections } from '../connections/connections.ts';
import { type Feature } from '../feature.ts';
import { Courier } from '../partners/courier.ts';
import { Parties } from '../partners/parties.ts';
import { PartnerRevocations } from '../partners/revocations.ts';
import { Acceptances } from './acceptances.ts';
import { Inbox } from './inbox.ts';
import { InvitationsController } from './invitations.controller.ts';
import { Invitations } from './invitations.ts';
import { PairingMessagesController } from './messages.controller.ts';
import { PreviewsController } from './previews.controller.ts';
import { ProposalsController } from './proposals.controller.ts';

export const pairing: Feature = {
  projections: [connectionsProjection],
  controllers: [
    ConnectionsController,
    InvitationsController,
    PairingMessagesController,
    PreviewsController,
    ProposalsController,
  ],
  providers: [Acceptances, Connections, Courier, Inbox, Invitations, Parties, PartnerRevocations],
};
