import { RemoteClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { ConnectionsModule } from '../connections/connections.module.ts';
import { EngineModule } from '../engine/engine.module.ts';
import { PartnersModule } from '../partners/partners.module.ts';
import { RenewalModule } from '../renewal/renewal.module.ts';
import { ScopesModule } from '../scopes/scopes.module.ts';
import { Acceptances } from './acceptances.ts';
import { Countersignatures } from './countersignatures.ts';
import { Inbox } from './inbox.ts';
import { InvitationsController } from './invitations.controller.ts';
import { Invitations } from './invitations.ts';
import { Leaks } from './leaks.ts';
import { LinksController } from './links.controller.ts';
import { PairingMessagesController } from './messages.controller.ts';
import { PreviewsController } from './previews.controller.ts';
import { ProposalsController } from './proposals.controller.ts';
import { RotationController } from './rotation.controller.ts';
import { Withdrawals } from './withdrawals.ts';

@Module({
  imports: [
    ConnectionsModule,
    EngineModule,
    PartnersModule,
    RemoteClientModule,
    RenewalModule,
    ScopesModule,
  ],
  controllers: [
    InvitationsController,
    LinksController,
    PairingMessagesController,
    PreviewsController,
    ProposalsController,
    RotationController,
  ],
  providers: [Acceptances, Countersignatures, Inbox, Invitations, Leaks, Withdrawals],
  exports: [Inbox],
})
export class PairingModule {}
