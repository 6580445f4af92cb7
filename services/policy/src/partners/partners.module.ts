import { RemoteClientModule } from '@handfast/service';
import { Module } from '@nestjs/common';
import { ConnectionsModule } from '../connections/connections.module.ts';
import { Courier } from './courier.ts';
import { PartyFinder } from './party-finder.ts';
import { PartnerRevocations } from './revocations.ts';

@Module({
  imports: [ConnectionsModule, RemoteClientModule],
  providers: [Courier, PartnerRevocations, PartyFinder],
  exports: [Courier, PartnerRevocations, PartyFinder],
})
export class PartnersModule {}
