import { RemoteClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { AlertsModule } from '../alerts/alerts.module.ts';
import { ConnectionsModule } from '../connections/connections.module.ts';
import { Courier } from './courier.ts';
import { PartnerKeys } from './partner-keys.ts';
import { PartyFinder } from './party-finder.ts';
import { PartnerRevocations } from './revocations.ts';
import { WitnessingController } from './witnessing.controller.ts';

@Module({
  imports: [AlertsModule, ConnectionsModule, RemoteClientModule],
  controllers: [WitnessingController],
  providers: [Courier, PartnerKeys, PartnerRevocations, PartyFinder],
  exports: [Courier, PartnerKeys, PartnerRevocations, PartyFinder],
})
export class PartnersModule {}
